/* The broadcast in reverse. With 8 ranks: {1→0, 3→2, 5→4, 7→6} {2→0, 6→4} {4→0}. */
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
    mv_note(plan, N_("This operation is not commutative, and on this number of ranks only the tree "
                     "of rank 0 keeps the operands in rank order. So rank 0 forms the result and "
                     "forwards it to the root."));
    mv_forward(plan, top, partial, scenario->root, mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_reduce_hypercube = {
    .collective = MV_REDUCE,
    .name = "hypercube",
    .title = N_("Binomial tree"),
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description =
        N_("In each step, half of the remaining ranks send their partial result across one "
           "dimension of the cube, the lowest first, and the receivers combine it with their own."),
    .code = "|for d from 0 to log p − 1:\n"
            "1|  if bit d of my label is set: send my partial result across it, and stop\n"
            "1|  else: receive my neighbour's,\n"
            "1+|        and combine it with mine\n"
            "2|if the result is not on the root: forward it",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
