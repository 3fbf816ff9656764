/* K-nomial tree broadcast: a rank that has the data sends it to k − 1 others in each step.
 * With 9 ranks and k = 3, the steps are {0→3, 0→6} {0→1, 0→2, 3→4, 3→5, 6→7, 6→8}.
 *
 * Works for: any number of ranks.
 * Cost:      s·(ts + tw·m/s)·(k − 1)·log p/log k, if p is a power of k and the segments are equally
 *            long.
 * Good for:  short messages, where a rank can start several sends at little cost.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_knomial_tree, plan->scenario->arity,
                      mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords spreading_phase = {
    N_("Broadcast"),
    {
        {N_("The root sends the first segment down the tree."), MV_IF_FIRST | MV_IF_SEGMENTED},
        {N_("The segments follow each other down the tree, one step apart."), MV_IF_SEGMENTED},
        {N_("Each sender serves up to k − 1 children, where k is the radix, so that {reached} "
            "ranks have the data.")},
    },
};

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
    .good_for = N_("Short messages, where a rank can start several sends at little cost."),
    .phases = {&spreading_phase},
    .code = "|for distance = p/k, p/k², …, 1:\n"
            "1|  if I have the data: send it 1, 2, …, k − 1 distances on\n"
            "1|  else if my parent has it: receive it",
    .cost = "s·(ts + tw·m/s)·(k − 1)·log p/log k",
    .exact_if = MV_POWER_OF_RADIX | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
