/* Binomial tree scatter: each message carries the blocks for the receiver's subtree.
 * With 8 ranks, {0→4} carries 4 blocks, {0→2, 4→6} carry 2 each, and the last four messages 1.
 *
 * Works for: any number of ranks.
 * Cost:      ts·log p + tw·m·(p − 1), if p is a power of two.
 * Good for:  short blocks, as it takes only log p steps.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_scatter(plan, mv_everyone(plan), mv_blocks(plan, MV_INPUT),
                        mv_own_block(plan, MV_RESULT));
}

static const MvPhaseWords halving_phase = {
    N_("Scatter"),
    {
        {N_("Each rank that has blocks keeps half of them, and sends the other half across "
            "dimension {dimension}, to the rank that is {away} away."),
         MV_IF_FULL_CUBE},
        {N_("Each sender sends to the rank that is {on} further on. It gives the blocks for that "
            "rank's subtree.")},
    },
};

const MvAlgorithm mv_scatter_hypercube = {
    .collective = MV_SCATTER,
    .name = "hypercube",
    .title = N_("Binomial tree"),
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description = N_("In each step, every rank that has blocks sends on those that belong across "
                      "one dimension of the cube, the highest first, so the messages halve."),
    .good_for = N_("Short blocks, as it takes only log p steps."),
    .phases = {&halving_phase},
    .code = "|for d from log p − 1 down to 0:\n"
            "1|  if I have blocks: send those for the far side of dimension d\n"
            "1|  else if my neighbour there has them: receive mine",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
