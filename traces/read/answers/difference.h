/* Where two traces first part ways. */
#pragma once

#include "trace.h"

typedef struct {
    int step;        /* or 0 if they send the same in every step */
    GArray *only[2]; /* uint32_t: that step's messages which the other trace lacks */
    char *description;
} MvDifference;

/* Sizes count only if `with_sizes`. */
MvDifference *mv_find_difference(const MvTrace *first, const MvTrace *second, bool with_sizes);
void mv_difference_free(MvDifference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvDifference, mv_difference_free)
