/* Broadcast on a ring, by recursive doubling. The longest distance comes first, which keeps later
 * messages on separate stretches of the ring.
 * With 8 ranks, the steps are {0→4} {0→2, 4→6} {0→1, 2→3, 4→5, 6→7}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  short messages on a ring: log p steps, and no two messages share a link.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_broadcast(plan, mv_rotating(mv_everyone(plan)), mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_ring = {
    .collective = MV_BROADCAST,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .description = N_(
        "The root sends halfway round the ring, then both holders send a quarter of the way, and "
        "so on. Starting with the longest distance keeps any two messages from sharing a link."),
    .good_for = N_("Short messages on a ring: log p steps, and no two messages share a link."),
    .phases = {&mv_phase_rotated_broadcast},
    .code = "|for distance = p/2, p/4, …, 1:\n"
            "1|  if I have the data: send it that far on\n"
            "1|  else if the rank that far back has it: receive it",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
