/* Ring alltoall: all blocks move round the ring, and each rank takes its own out.
 * With 4 ranks, every rank sends 3 blocks, then 2, then 1.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m·p/2)·(p − 1)
 * Good for:  a small ring. A block crosses p/2 links on average, which is slow on a large one.
 */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    uint32_t m = plan->scenario->count;

    mv_ring_alltoall(plan, mv_everyone(plan), (MvUnits){mv_vector(plan, MV_INPUT), m},
                     (MvUnits){mv_vector(plan, MV_RESULT), m});
}

static const MvPhaseWords circling_phase = {
    N_("Exchange"),
    {
        {N_("Each rank sends all its blocks for other ranks to the next rank, which keeps the one "
            "that is meant for it."),
         MV_IF_FIRST},
        {N_("Each rank passes on the blocks that are not for it, and the next rank keeps the one "
            "that is meant for it.")},
    },
};

const MvAlgorithm mv_alltoall_ring = {
    .collective = MV_ALLTOALL,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .description = N_("Every rank sends all its blocks to the next, which keeps the one meant for "
                      "it and passes the rest on."),
    .good_for =
        N_("A small ring. A block crosses p/2 links on average, which is slow on a large one."),
    .phases = {&circling_phase},
    .code = "|repeat p − 1 times:\n"
            "1|  pass my bundle on, and receive another\n"
            "1+|  take my own block out of it",
    .cost = "(ts + tw·m·p/2)·(p − 1)",
    .plan = schedule,
};
