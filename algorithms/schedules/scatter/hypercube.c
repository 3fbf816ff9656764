/* The messages of the broadcast, each carrying only the blocks of the receiver's subtree. With 8
 * ranks they carry 4, then 2, then 1 block. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_scatter(plan, mv_everyone(plan), mv_blocks(plan, MV_INPUT),
                        mv_own_block(plan, MV_RESULT));
}

const MvAlgorithm mv_scatter_hypercube = {
    .collective = MV_SCATTER,
    .name = "hypercube",
    .title = N_("Binomial tree"),
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description = N_("In each step, every rank that has blocks sends on those that belong across "
                      "one dimension of the cube, the highest first, so the messages halve."),
    .code = "|for d from log p − 1 down to 0:\n"
            "1|  if I have blocks: send those for the far side of dimension d\n"
            "1|  else if my neighbour there has them: receive mine",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
