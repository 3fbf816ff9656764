/* For long blocks. With short ones, the p - 1 start-ups dominate. */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);

    mv_then_copy(plan, mv_piece(&blocks, plan->rank), mv_own_block(plan, MV_INPUT));
    mv_ring_allgather(plan, mv_everyone(plan), blocks, plan->rank);
}

const MvAlgorithm mv_allgather_ring = {
    .collective = MV_ALLGATHER,
    .name = "ring",
    .title = N_("Ring"),
    .open_mpi = "ring",
    .topology = MV_RING,
    .description = N_("In each step, every rank passes the block that it received last to the next "
                      "rank, until all have gone round."),
    .code = "|repeat p − 1 times:\n"
            "1|  pass my newest block on, and receive another",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
