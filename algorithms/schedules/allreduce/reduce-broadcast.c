/* Reduce-broadcast allreduce: up a binomial tree to rank 0, and down it again.
 * With 4 ranks, the steps are {1→0, 3→2} {2→0} {0→2} {0→1, 2→3}.
 *
 * Phases:    reduce, broadcast.
 * Works for: any number of ranks, and any operation.
 * Cost:      2·(ts + tw·m)·log p, if p is a power of two.
 * Good for:  short vectors on a busy network: it needs only 2(p − 1) messages.
 */
#include "algorithms/parts/phases.h"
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
    .good_for = N_("Short vectors on a busy network: it needs only 2(p − 1) messages."),
    .phases = {&mv_phase_tree_reduce, &mv_phase_tree_broadcast},
    .code = "1|reduce to rank 0, lowest dimension first\n"
            "2|broadcast from rank 0, highest dimension first",
    .cost = "2·(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
