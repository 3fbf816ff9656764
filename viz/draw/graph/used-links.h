/* Which links the earlier steps have used. */
#pragma once

#include "viz/draw/graph/places.h"

enum { MV_MAX_NUMBERED_STEPS = 64 };

typedef struct {
    uint64_t steps; /* Bit 0 is step 1. */
    bool forwards;
    bool backwards;
} MvLinkUse;

/* The uses before `step`. Returns NULL if they are too many to show. */
GHashTable *mv_used_links_new(const MvLayout *layout, const MvTrace *trace, int step);

MvLinkUse mv_link_use(GHashTable *used_links, MvEdge places);
