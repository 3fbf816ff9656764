/* Ring shift: all blocks move one rank in each step, the shorter way round.
 * With 8 ranks and q = 6, the block of rank 0 goes 0→7→6.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·min(q, p − q)
 * Good for:  a short shift on a ring, as it uses only neighbours.
 */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvRange arrived =
        mv_ring_shift(plan, mv_everyone(plan), mv_vector(plan, MV_INPUT), plan->scenario->shift);

    mv_then_copy(plan, mv_vector(plan, MV_RESULT), arrived);
}

static const MvPhaseWords moving_phase = {
    N_("Shift"),
    {
        {N_("Every block moves one rank along the ring, the shorter way to its place.")},
    },
};

const MvAlgorithm mv_shift_ring = {
    .collective = MV_SHIFT,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .description =
        N_("All blocks move one rank along in each step, the shorter way round the ring."),
    .good_for = N_("A short shift on a ring, as it uses only neighbours."),
    .phases = {&moving_phase},
    .code = "|repeat min(q, p − q) times:\n"
            "1|  pass my block to my neighbour, and receive another",
    .cost = "(ts + tw·m)·min(q, p − q)",
    .plan = schedule,
};
