/* Recursive doubling allgather: partners swap all their blocks, so the messages double.
 * With 4 ranks, {0↔1, 2↔3} swap 1 block, and {0↔2, 1↔3} swap 2.
 *
 * Works for: a power of two of ranks.
 * Cost:      ts·log p + tw·m·(p − 1)
 * Good for:  short blocks on a power of two of ranks, as it takes only log p steps.
 */
#include "algorithms/parts/halving.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);
    MvFold cube = mv_fold(plan, 0);
    MvHalving halving;

    mv_then_copy(plan, mv_piece(&blocks, plan->rank), mv_own_block(plan, MV_INPUT));
    mv_halving_init_blocks(&halving, &blocks, &cube, true);
    mv_doubling_gather(plan, &halving, blocks.whole);
}

static const MvPhaseWords doubling_phase = {
    N_("Allgather"),
    {
        {N_("Each rank swaps all its blocks across dimension {dimension}, with the rank that is "
            "{away} away, and so has {subcube} blocks.")},
    },
};

const MvAlgorithm mv_allgather_hypercube = {
    .collective = MV_ALLGATHER,
    .name = "hypercube",
    .title = N_("Recursive doubling"),
    .open_mpi = "recursive_doubling",
    .topology = MV_HYPERCUBE,
    .needs = MV_POWER_OF_TWO,
    .description =
        N_("In each step, every rank swaps all the blocks that it has with its neighbour across "
           "one dimension of the cube, the lowest first, so the messages double."),
    .good_for = N_("Short blocks on a power of two of ranks, as it takes only log p steps."),
    .phases = {&doubling_phase},
    .code = "|for d from 0 to log p − 1:\n"
            "1|  swap all my blocks with my neighbour across dimension d",
    .cost = "ts·log p + tw·m·(p − 1)",
    .plan = schedule,
};
