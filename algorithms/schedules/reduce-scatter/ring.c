/* The ring's allgather in reverse. */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_ring_reduce_scatter(plan, mv_everyone(plan), mv_blocks(plan, MV_INPUT), plan->rank,
                           mv_vector(plan, MV_RESULT), 1);
}

const MvAlgorithm mv_reduce_scatter_ring = {
    .collective = MV_REDUCE_SCATTER,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .needs = MV_COMMUTATIVE,
    .description = N_("The partial result of each block starts just after its rank and goes once "
                      "round the ring, collecting a value at every stop."),
    .code = "|repeat p − 1 times:\n"
            "1|  pass a block's partial result on, and receive another\n"
            "1+|  combine it with my own values of that block",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
