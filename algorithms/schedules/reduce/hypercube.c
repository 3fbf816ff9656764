/* Binomial tree reduce: the broadcast in reverse, and each receiver combines.
 * With 8 ranks, the steps are {1→0, 3→2, 5→4, 7→6} {2→0, 6→4} {4→0}.
 *
 * Phases:    reduce, forward.
 * Works for: any number of ranks, and any operation.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  short vectors, as it takes only log p steps. A long one is sent whole in each.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    const MvScenario *scenario = plan->scenario;
    /* A rotated tree would join the last rank to the first, which only a commutative operator
     * allows. */
    bool may_move = mv_op_commutes(scenario->op) || mv_is_power_of_two(plan->n_ranks);
    int top = may_move ? scenario->root : 0;
    MvRange partial =
        top == scenario->root ? mv_result_or_scratch(plan) : mv_scratch(plan, scenario->count);

    mv_draw_from(plan, top);
    mv_binomial_reduce(plan, mv_everyone_from(plan, top), mv_vector(plan, MV_INPUT), partial);
    mv_forward(plan, top, partial, scenario->root, mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords forwarding_phase = {
    N_("Forward"),
    {
        {N_("This operation is not commutative, and here only the tree of rank 0 keeps the "
            "operands in order, so rank 0 forwards the result to the root.")},
    },
};

const MvAlgorithm mv_reduce_hypercube = {
    .collective = MV_REDUCE,
    .name = "hypercube",
    .title = N_("Binomial tree"),
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description =
        N_("In each step, half of the remaining ranks send their partial result across one "
           "dimension of the cube, the lowest first, and the receivers combine it with their own."),
    .good_for =
        N_("Short vectors, as it takes only log p steps. A long one is sent whole in each."),
    .phases = {&mv_phase_tree_reduce, &forwarding_phase},
    .code = "|for d from 0 to log p − 1:\n"
            "1|  if bit d of my label is set: send my partial result across it, and stop\n"
            "1|  else: receive my neighbour's,\n"
            "1+|        and combine it with mine\n"
            "2|if the result is not on the root: forward it",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
