/* Fewer, wider steps. It wins where a rank can start several sends at little cost. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_knomial_tree, plan->scenario->arity,
                      mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_k_nomial = {
    .collective = MV_BROADCAST,
    .name = "k-nomial",
    .title = N_("K-nomial tree"),
    .open_mpi = "knomial",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(RADIX) | MV_TAKES(SEGMENT),
    .description = N_("Like the binomial tree, but in each step a holder sends to k − 1 others, so "
                      "the copies grow k-fold."),
    .code = "|for distance = p/k, p/k², …, 1:\n"
            "1|  if I have the data: send it 1, 2, …, k − 1 distances on\n"
            "1|  else if my parent has it: receive it",
    .cost = "s·(ts + tw·m/s)·(k − 1)·log p/log k",
    .exact_if = MV_POWER_OF_RADIX | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
