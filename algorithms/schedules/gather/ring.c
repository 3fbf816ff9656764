/* Gather on a ring: bundles of blocks go back over distances of 1, 2, 4 and so on.
 * With 4 ranks, {1→0, 3→2} carry 1 block each, and {2→0} carries 2.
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
    mv_binomial_gather(plan, mv_rotating(mv_everyone(plan)), mv_own_block(plan, MV_INPUT),
                       mv_blocks(plan, MV_RESULT));
}

const MvAlgorithm mv_gather_ring = {
    .collective = MV_GATHER,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .description = N_("Blocks travel back round the ring over distances of 1, 2, 4 and so on, in "
                      "bundles that double."),
    .good_for = N_("Short blocks on a ring: log p steps, and no two messages share a link."),
    .phases = {&mv_phase_rotated_gather},
    .code = "|for distance = 1, 2, …, p/2:\n"
            "1|  if it is my turn: send all my blocks that far back\n"
            "1|  else: receive those of the rank that far on",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
