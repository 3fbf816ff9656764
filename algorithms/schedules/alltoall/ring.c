/* A block travels p/2 hops on average, so the traffic grows with the square of p. */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    uint32_t m = plan->scenario->count;

    mv_ring_alltoall(plan, mv_everyone(plan), (MvUnits){mv_vector(plan, MV_INPUT), m},
                     (MvUnits){mv_vector(plan, MV_RESULT), m});
}

const MvAlgorithm mv_alltoall_ring = {
    .collective = MV_ALLTOALL,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .description = N_("Every rank sends all its blocks to the next, which keeps the one meant for "
                      "it and passes the rest on."),
    .code = "|repeat p − 1 times:\n"
            "1|  pass my bundle on, and receive another\n"
            "1+|  take my own block out of it",
    .cost = "(ts + tw·m·p/2)·(p − 1)",
    .plan = schedule,
};
