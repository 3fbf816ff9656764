/* What the schedules on the binomial tree share. Data flows down it across the highest dimension
 * first, and up it across the lowest first. */
#pragma once

#include "cube.h"
#include "schedule.h"

/* A rank's edges in one dimension of the tree. Absent neighbours are -1. */
typedef struct {
    int label;
    int parent_rank;
    int child_rank;
    int child_label;
} MvTreeEdges;

static inline MvTree mv_scenario_tree(const MvScenario *scenario)
{
    return (MvTree){scenario->n_ranks, scenario->root};
}

MvTreeEdges mv_binomial_down(MvTree tree, int rank, int round);
MvTreeEdges mv_binomial_up(MvTree tree, int rank, int round);

int mv_binomial_rounds(const MvScenario *scenario);
uint64_t mv_binomial_messages(const MvScenario *scenario);
int mv_binomial_next_round_down(const MvScenario *scenario, int rank, int round);
int mv_binomial_next_round_up(const MvScenario *scenario, int rank, int round);

/* In scatter and gather a rank holds one block for each rank in its subtree: the root in
 * `root_buffer`, a leaf in `leaf_buffer`, and the others in scratch space. This finds the `n`
 * blocks from that of `first_rank` in the memory of the rank with this label. */
MvRange mv_binomial_blocks(const MvScenario *scenario, int label, int first_rank, int n,
                           MvBuffer root_buffer, MvBuffer leaf_buffer);
uint32_t mv_binomial_blocks_scratch(const MvScenario *scenario, int rank);
