/* Parts in which every member sends to the next, in every round. Each is one phase. */
#pragma once

#include "algorithms/parts/group.h"
#include "algorithms/parts/pieces.h"

/* Each member starts with piece `own`, which is one more than its predecessor's. */
void mv_ring_allgather(MvPlanner *plan, MvGroup group, MvPieces pieces, int own);

/* Each member ends with piece `own` of the inputs, combined, in `result`. With more than one pass,
 * each takes a share of every piece. */
void mv_ring_reduce_scatter(MvPlanner *plan, MvGroup group, MvPieces inputs, int own,
                            MvRange result, int n_passes);

/* Unit i is `first`, moved along by i * step. */
typedef struct {
    MvRange first;
    uint32_t step;
} MvUnits;

/* Outgoing unit i is for member i, and incoming unit i is from it. */
void mv_ring_alltoall(MvPlanner *plan, MvGroup group, MvUnits outgoing, MvUnits incoming);

/* Moves data `distance` members on, one member a round, the shorter way. Returns where it ends. */
MvRange mv_ring_shift(MvPlanner *plan, MvGroup group, MvRange data, int distance);
