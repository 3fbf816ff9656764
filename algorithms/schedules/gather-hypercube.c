/* Hypercube gather: the scatter in reverse. A rank collects its subtree's blocks, then sends them
 * to its parent. With 8 ranks: {1→0, 3→2, 5→4, 7→6} {2→0, 6→4} {4→0}, carrying 1, 2 and 4 blocks.
 *
 * Works for: any p >= 1 ranks and any root, with blocks of m elements.
 * Cost:      ts * log p + tw * m * (p - 1)
 * Good for:  any size: the root receives each block once, in the fewest messages.
 */
#include "binomial.h"
#include "i18n.h"

static MvRange held(const MvScenario *scenario, int label, int first_rank, int n)
{
    return mv_binomial_blocks(scenario, label, first_rank, n, MV_RESULT, MV_INPUT);
}

static void plan(const MvScenario *scenario, int rank, int round, MvRound *out)
{
    MvTree tree = mv_scenario_tree(scenario);
    MvTreeEdges edges = mv_binomial_up(tree, rank, round);
    MvRange own = held(scenario, edges.label, rank, 1);

    if (round == 0 && own.buffer != MV_INPUT)
        mv_round_copy(out, own, mv_block(scenario, MV_INPUT, 0));
    if (edges.child_rank >= 0)
        mv_round_receive(out, edges.child_rank,
                         held(scenario, edges.label, mv_tree_first_rank(tree, edges.child_label),
                              mv_tree_subtree_size(tree, edges.child_label)));
    if (edges.parent_rank >= 0)
        mv_round_send(out, edges.parent_rank,
                      held(scenario, edges.label, mv_tree_first_rank(tree, edges.label),
                           mv_tree_subtree_size(tree, edges.label)));
}

const MvAlgorithm mv_gather_hypercube = {
    .collective = MV_GATHER,
    .name = "hypercube",
    .topology = "hypercube",
    .description = N_("In each step, half of the remaining ranks send all their blocks across one "
                      "dimension of the cube, the lowest first, so the messages double."),
    .cost = "ts·log p + tw·m·(p−1)",
    .count_rounds = mv_binomial_rounds,
    .count_messages = mv_binomial_messages,
    .plan = plan,
    .next_round = mv_binomial_next_round_up,
    .scratch = mv_binomial_blocks_scratch,
};
