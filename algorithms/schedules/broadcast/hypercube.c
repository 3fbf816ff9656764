/* Binomial tree broadcast: every rank that has the data sends it on, so the copies double.
 * With 8 ranks, the steps are {0→4} {0→2, 4→6} {0→1, 2→3, 4→5, 6→7}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  short messages, as it takes only log p steps. A long one is sent whole in each.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_broadcast(plan, mv_everyone(plan), mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_hypercube = {
    .collective = MV_BROADCAST,
    .name = "hypercube",
    .title = N_("Binomial tree"),
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description = N_("In each step, every rank that has the value sends it across one dimension "
                      "of the cube, the highest first, so the number of copies doubles."),
    .good_for =
        N_("Short messages, as it takes only log p steps. A long one is sent whole in each."),
    .phases = {&mv_phase_tree_broadcast},
    .code = "|for d from log p − 1 down to 0:\n"
            "1|  if I have the data: send it across dimension d\n"
            "1|  else if my neighbour there has it: receive it",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
