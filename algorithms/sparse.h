/* Who sends what to whom in a sparse exchange. Vector k of rank r has the number r * fan + k. */
#pragma once

#include <stdint.h>

typedef struct {
    int fan;          /* the vectors of each rank */
    int *targets;     /* by vector */
    uint32_t *starts; /* by vector, among all the values; one more gives the total */
    int *incoming;    /* the vectors, by receiver and then by sender */
    uint32_t *places; /* by entry of `incoming`, among all the results; one more gives the total */
    int *first_incoming; /* by rank; one more gives the total */
} MvSparse;

/* With a negative seed each rank sends to its next `fan`, and otherwise to random others. A vector
 * has 1, 2 or 3 times `count` elements. */
MvSparse *mv_sparse_new(int n_ranks, int fan, uint32_t count, int64_t seed);
void mv_sparse_free(MvSparse *sparse);
