/* Twice the steps of recursive doubling, but only 2(p - 1) messages, all on the tree. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_reduce(plan, mv_everyone(plan), mv_vector(plan, MV_INPUT),
                       mv_vector(plan, MV_RESULT));
    mv_binomial_broadcast(plan, mv_everyone(plan), mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_allreduce_reduce_broadcast = {
    .collective = MV_ALLREDUCE,
    .name = "reduce-broadcast",
    .title = N_("Reduce-broadcast"),
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description = N_("The values are reduced up the binomial tree to rank 0, which broadcasts the "
                      "result down it again."),
    .code = "1|reduce to rank 0, lowest dimension first\n"
            "2|broadcast from rank 0, highest dimension first",
    .cost = "2·(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
