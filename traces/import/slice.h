/* A part of a recording as a program of its own, matched afresh. */
#pragma once

#include "traces/model/timeline.h"

/* One rank's calls, counted from 0. */
typedef struct {
    uint32_t first_call;
    uint32_t end_call;
    MvFate fate;
    bool is_inside; /* Its last call counts as one that never returned. */
} MvSlicePart;

/* Takes a part of each of the first `n_ranks` ranks. `fill` completes the slice's metadata before
 * the slice is validated. */
MvTrace *mv_slice_timeline(const MvTimeline *timeline, int n_ranks, const MvSlicePart *parts,
                           void (*fill)(MvMetadata *metadata, const void *data), const void *data,
                           GError **error);
