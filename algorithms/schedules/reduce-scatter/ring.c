/* Ring reduce-scatter: each block goes once round the ring, and collects a value at every rank.
 * With 4 ranks, block 0 grows on its way 1→2→3→0.
 *
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  long blocks. With short ones, the p − 1 start-ups take most of the time.
 */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_ring_reduce_scatter(plan, mv_everyone(plan), mv_blocks(plan, MV_INPUT), plan->rank,
                           mv_vector(plan, MV_RESULT), 1);
}

static const MvPhaseWords circling_phase = {
    N_("Reduce-scatter"),
    {
        {N_("Each rank sends one of its blocks to the next rank, which combines it with its own."),
         MV_IF_FIRST},
        {N_("Each rank receives the partial result of its own block, and finishes it with its own "
            "values."),
         MV_IF_LAST},
        {N_("Each rank passes the partial result that it has just made to the next rank, which "
            "combines it with its own block.")},
    },
};

const MvAlgorithm mv_reduce_scatter_ring = {
    .collective = MV_REDUCE_SCATTER,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .needs = MV_COMMUTATIVE,
    .description = N_("The partial result of each block starts just after its rank and goes once "
                      "round the ring, collecting a value at every stop."),
    .good_for = N_("Long blocks. With short ones, the p − 1 start-ups take most of the time."),
    .phases = {&circling_phase},
    .code = "|repeat p − 1 times:\n"
            "1|  pass a block's partial result on, and receive another\n"
            "1+|  combine it with my own values of that block",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
