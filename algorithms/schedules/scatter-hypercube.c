/* Hypercube scatter: the messages of the broadcast, each carrying only the blocks of the
 * receiver's subtree. With 8 ranks they carry 4, then 2, then 1 block.
 *
 * Works for: any p >= 1 ranks and any root, with blocks of m elements.
 * Cost:      ts * log p + tw * m * (p - 1)
 * Good for:  any size: the root sends each block once, in the fewest messages.
 */
#include "binomial.h"
#include "i18n.h"

static MvRange held(const MvScenario *scenario, int label, int first_rank, int n)
{
    return mv_binomial_blocks(scenario, label, first_rank, n, MV_INPUT, MV_RESULT);
}

static void plan(const MvScenario *scenario, int rank, int round, MvRound *out)
{
    MvTree tree = mv_scenario_tree(scenario);
    MvTreeEdges edges = mv_binomial_down(tree, rank, round);
    MvRange own = held(scenario, edges.label, rank, 1);

    if (edges.parent_rank >= 0)
        mv_round_receive(out, edges.parent_rank,
                         held(scenario, edges.label, mv_tree_first_rank(tree, edges.label),
                              mv_tree_subtree_size(tree, edges.label)));
    if (edges.child_rank >= 0)
        mv_round_send(out, edges.child_rank,
                      held(scenario, edges.label, mv_tree_first_rank(tree, edges.child_label),
                           mv_tree_subtree_size(tree, edges.child_label)));
    if (round == mv_binomial_rounds(scenario) && own.buffer != MV_RESULT)
        mv_round_copy(out, mv_block(scenario, MV_RESULT, 0), own);
}

const MvAlgorithm mv_scatter_hypercube = {
    .collective = MV_SCATTER,
    .name = "hypercube",
    .topology = "hypercube",
    .description = N_("In each step, every rank that has blocks sends on those that belong across "
                      "one dimension of the cube, the highest first, so the messages halve."),
    .cost = "ts·log p + tw·m·(p−1)",
    .count_rounds = mv_binomial_rounds,
    .count_messages = mv_binomial_messages,
    .plan = plan,
    .next_round = mv_binomial_next_round_down,
    .scratch = mv_binomial_blocks_scratch,
};
