/* Binomial tree gather: the scatter in reverse, so the messages double.
 * With 8 ranks, the steps {1→0, 3→2, 5→4, 7→6} {2→0, 6→4} {4→0} carry 1, 2 and 4 blocks.
 *
 * Works for: any number of ranks.
 * Cost:      ts·log p + tw·m·(p − 1), if p is a power of two.
 * Good for:  short blocks, as it takes only log p steps.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_gather(plan, mv_everyone(plan), mv_own_block(plan, MV_INPUT),
                       mv_blocks(plan, MV_RESULT));
}

static const MvPhaseWords collecting_phase = {
    N_("Gather"),
    {
        {N_("Half of the remaining ranks send all their blocks across dimension {dimension}, to "
            "the rank that is {away} away."),
         MV_IF_FULL_CUBE},
        {N_("Each sender passes all the blocks of its subtree to the rank that is {back} further "
            "back.")},
    },
};

const MvAlgorithm mv_gather_hypercube = {
    .collective = MV_GATHER,
    .name = "hypercube",
    .title = N_("Binomial tree"),
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description = N_("In each step, half of the remaining ranks send all their blocks across one "
                      "dimension of the cube, the lowest first, so the messages double."),
    .good_for = N_("Short blocks, as it takes only log p steps."),
    .phases = {&collecting_phase},
    .code = "|for d from 0 to log p − 1:\n"
            "1|  if bit d of my label is set: send all my blocks across it, and stop\n"
            "1|  else: receive my neighbour's blocks",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
