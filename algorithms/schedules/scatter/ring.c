/* Scatter on a ring: half of the blocks go halfway round, then a quarter of the way, and so on.
 * With 4 ranks, {0→2} carries 2 blocks, and {0→1, 2→3} carry 1 each.
 *
 * Works for: any number of ranks.
 * Cost:      ts·log p + tw·m·(p − 1), if p is a power of two.
 * Good for:  short blocks on a ring: log p steps, and no two messages share a link.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_scatter(plan, mv_rotating(mv_everyone(plan)), mv_blocks(plan, MV_INPUT),
                        mv_own_block(plan, MV_RESULT));
}

const MvAlgorithm mv_scatter_ring = {
    .collective = MV_SCATTER,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .description = N_("The root sends half of the blocks halfway round the ring, then both holders "
                      "send a half of theirs a quarter of the way, and so on."),
    .good_for = N_("Short blocks on a ring: log p steps, and no two messages share a link."),
    .phases = {&mv_phase_rotated_scatter},
    .code = "|for distance = p/2, p/4, …, 1:\n"
            "1|  if I have blocks: send the far half that far on\n"
            "1|  else if the rank that far back has them: receive mine",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
