/* Ring allgather: every block moves one rank on in each step, until all ranks have it.
 * With 4 ranks, block 0 reaches rank 1, then rank 2, then rank 3.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  long blocks. With short ones, the p − 1 start-ups take most of the time.
 */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);

    mv_then_copy(plan, mv_piece(&blocks, plan->rank), mv_own_block(plan, MV_INPUT));
    mv_ring_allgather(plan, mv_everyone(plan), blocks, plan->rank);
}

static const MvPhaseWords circling_phase = {
    N_("Allgather"),
    {
        {N_("Each rank sends its own block to the next rank."), MV_IF_FIRST},
        {N_("Each rank passes on the block that it has just received, and then every rank has all "
            "the blocks."),
         MV_IF_LAST},
        {N_("Each rank passes the block that it has just received to the next rank.")},
    },
};

const MvAlgorithm mv_allgather_ring = {
    .collective = MV_ALLGATHER,
    .name = "ring",
    .title = N_("Ring"),
    .open_mpi = "ring",
    .topology = MV_RING,
    .description = N_("In each step, every rank passes the block that it received last to the next "
                      "rank, until all have gone round."),
    .good_for = N_("Long blocks. With short ones, the p − 1 start-ups take most of the time."),
    .phases = {&circling_phase},
    .code = "|repeat p − 1 times:\n"
            "1|  pass my newest block on, and receive another",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
