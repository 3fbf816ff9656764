/* Hypercube reduce: the broadcast in reverse. A rank combines its children's partial results with
 * its own value, then sends that to its parent. With 8 ranks: {1→0, 3→2, 5→4, 7→6} {2→0, 6→4}
 * {4→0}.
 *
 * Works for: any p >= 1 ranks, any root and any operator, with m elements.
 * Cost:      (ts + tw * m) * log p, with the logarithm rounded up at worst, and one more message
 *            if the result must be forwarded.
 * Good for:  short vectors. A long one is sent and combined whole in every round.
 */
#include "binomial.h"
#include "i18n.h"

/* A rotated tree would join the last rank to the first, which only a commutative operator allows.
 */
static bool forwards(const MvScenario *scenario)
{
    return scenario->root != 0 && !mv_op_commutes(scenario->op) &&
           !mv_is_power_of_two(scenario->n_ranks);
}

static int tree_root(const MvScenario *scenario)
{
    return forwards(scenario) ? 0 : scenario->root;
}

static int count_rounds(const MvScenario *scenario)
{
    return mv_binomial_rounds(scenario) + forwards(scenario);
}

static uint64_t count_messages(const MvScenario *scenario)
{
    return mv_binomial_messages(scenario) + forwards(scenario);
}

static void plan(const MvScenario *scenario, int rank, int round, MvRound *out)
{
    MvTree tree = {scenario->n_ranks, tree_root(scenario)};
    MvTreeEdges edges = mv_binomial_up(tree, rank, round);
    MvRange input = mv_block(scenario, MV_INPUT, 0);
    MvRange result = mv_block(scenario, MV_RESULT, 0);
    MvRange incoming = mv_block(scenario, MV_SCRATCH, 1);
    MvRange partial =
        rank == scenario->root && !forwards(scenario) ? result : mv_block(scenario, MV_SCRATCH, 0);
    MvRange mine = round > 1 && mv_tree_subtree_size(tree, edges.label) > 1 ? partial : input;

    if (scenario->n_ranks == 1)
        mv_round_copy(out, result, input);
    if (edges.child_rank >= 0) {
        mv_round_receive(out, edges.child_rank, incoming);
        mv_round_combine_with(out, edges.child_rank, partial, mine, incoming);
    }
    if (edges.parent_rank >= 0)
        mv_round_send(out, edges.parent_rank, mine);

    if (round > mv_binomial_rounds(scenario) && rank == 0)
        mv_round_send(out, scenario->root, partial);
    if (round > mv_binomial_rounds(scenario) && rank == scenario->root)
        mv_round_receive(out, 0, result);
}

static int next_round(const MvScenario *scenario, int rank, int round)
{
    return forwards(scenario) ? round : mv_binomial_next_round_up(scenario, rank, round);
}

static uint32_t scratch(const MvScenario *scenario, int rank)
{
    return 2 * scenario->count;
}

static const char *note(const MvScenario *scenario, int round)
{
    if (round <= mv_binomial_rounds(scenario))
        return NULL;
    return N_("This operation is not commutative, and on this number of ranks only the tree of "
              "rank 0 keeps the operands in rank order. So rank 0 forms the result and forwards it "
              "to the root.");
}

const MvAlgorithm mv_reduce_hypercube = {
    .collective = MV_REDUCE,
    .name = "hypercube",
    .topology = "hypercube",
    .description = N_("In each step, half of the remaining ranks send their partial result across "
                      "one dimension of the cube, the lowest first, and the receivers combine it "
                      "with their own."),
    .cost = "(ts + tw·m)·log p",
    .count_rounds = count_rounds,
    .count_messages = count_messages,
    .plan = plan,
    .next_round = next_round,
    .scratch = scratch,
    .note = note,
    .tree_root = tree_root,
};
