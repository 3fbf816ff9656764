#include "binomial.h"

static MvTreeEdges edges_in(MvTree tree, int rank, int round, int dimension)
{
    MvTreeEdges edges = {mv_tree_label(tree, rank), -1, -1, -1};

    if (round == 0)
        return edges;
    if (edges.label > 0 && mv_tree_order(tree, edges.label) == dimension)
        edges.parent_rank = mv_tree_rank(tree, mv_tree_parent(edges.label));
    edges.child_label = mv_tree_child(tree, edges.label, dimension);
    if (edges.child_label >= 0)
        edges.child_rank = mv_tree_rank(tree, edges.child_label);
    return edges;
}

MvTreeEdges mv_binomial_down(MvTree tree, int rank, int round)
{
    return edges_in(tree, rank, round, mv_cube_dimensions(tree.n_ranks) - round);
}

MvTreeEdges mv_binomial_up(MvTree tree, int rank, int round)
{
    return edges_in(tree, rank, round, round - 1);
}

int mv_binomial_rounds(const MvScenario *scenario)
{
    return mv_cube_dimensions(scenario->n_ranks);
}

uint64_t mv_binomial_messages(const MvScenario *scenario)
{
    return (uint64_t)scenario->n_ranks - 1;
}

int mv_binomial_next_round_down(const MvScenario *scenario, int rank, int round)
{
    MvTree tree = mv_scenario_tree(scenario);
    int first = mv_binomial_rounds(scenario) - mv_tree_order(tree, mv_tree_label(tree, rank));

    return round > first ? round : first;
}

int mv_binomial_next_round_up(const MvScenario *scenario, int rank, int round)
{
    MvTree tree = mv_scenario_tree(scenario);

    return round <= mv_tree_order(tree, mv_tree_label(tree, rank)) + 1 ? round : MV_NO_MORE_ROUNDS;
}

MvRange mv_binomial_blocks(const MvScenario *scenario, int label, int first_rank, int n,
                           MvBuffer root_buffer, MvBuffer leaf_buffer)
{
    MvTree tree = mv_scenario_tree(scenario);
    int p = scenario->n_ranks;

    if (label == 0) {
        MvRange range = mv_blocks(scenario, root_buffer, first_rank, n);

        range.wrap = first_rank + n > p ? (uint32_t)p * scenario->count : 0;
        return range;
    }
    return mv_blocks(scenario, mv_tree_subtree_size(tree, label) == 1 ? leaf_buffer : MV_SCRATCH,
                     (first_rank - mv_tree_first_rank(tree, label) + p) % p, n);
}

uint32_t mv_binomial_blocks_scratch(const MvScenario *scenario, int rank)
{
    MvTree tree = mv_scenario_tree(scenario);
    int label = mv_tree_label(tree, rank);
    int size = mv_tree_subtree_size(tree, label);

    return label > 0 && size > 1 ? (uint32_t)size * scenario->count : 0;
}
