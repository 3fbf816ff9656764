/* Neighbours only. */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvRange arrived =
        mv_ring_shift(plan, mv_everyone(plan), mv_vector(plan, MV_INPUT), plan->scenario->shift);

    mv_then_copy(plan, mv_vector(plan, MV_RESULT), arrived);
}

const MvAlgorithm mv_shift_ring = {
    .collective = MV_SHIFT,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .description =
        N_("All blocks move one rank along in each step, the shorter way round the ring."),
    .code = "|repeat min(q, p − q) times:\n"
            "1|  pass my block to my neighbour, and receive another",
    .cost = "(ts + tw·m)·min(q, p − q)",
    .plan = schedule,
};
