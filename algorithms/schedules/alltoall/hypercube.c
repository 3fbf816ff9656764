/* Hypercube alltoall: each step turns one bit of a block's position from its destination's into its
 * source's.
 * With 4 ranks, the block from rank 0 for rank 3 goes 0→1→3, in bundles of 2 blocks.
 *
 * Works for: a power of two of ranks.
 * Cost:      (ts + tw·m·p/2)·log p
 * Good for:  short blocks on a power of two of ranks. It saves steps, but sends blocks several
 *            times.
 */
#include "algorithms/cube.h"
#include "algorithms/parts/pieces.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvRange all = mv_blocks(plan, MV_RESULT).whole;
    MvRange incoming = mv_scratch(plan, all.count / 2);
    int n_dimensions = mv_cube_dimensions(plan->n_ranks);

    mv_then_copy(plan, all, mv_blocks(plan, MV_INPUT).whole);

    int round = mv_phase(plan, n_dimensions, n_dimensions);
    if (round == 0)
        return;

    int bit = 1 << (round - 1);
    uint32_t run = (uint32_t)bit * plan->scenario->count;
    MvRange crossing = {
        MV_RESULT, (plan->rank & bit) != 0 ? 0 : run, incoming.count, run, 2 * run, 0, 0, 0};
    mv_exchange(plan, plan->rank ^ bit, crossing, incoming);
    mv_copy(plan, crossing, incoming);
}

static const MvPhaseWords crossing_phase = {
    N_("Exchange"),
    {
        {N_("Each rank sends to the rank that is {away} away. It gives the half of its blocks that "
            "must cross dimension {dimension}.")},
    },
};

const MvAlgorithm mv_alltoall_hypercube = {
    .collective = MV_ALLTOALL,
    .name = "hypercube",
    .title = N_("Hypercube"),
    .topology = MV_HYPERCUBE,
    .needs = MV_POWER_OF_TWO,
    .description = N_("In each step, every rank sends its neighbour across one dimension all the "
                      "blocks that belong on that side of the cube: half of what it holds."),
    .good_for = N_(
        "Short blocks on a power of two of ranks. It saves steps, but sends blocks several times."),
    .phases = {&crossing_phase},
    .code = "|for d from 0 to log p − 1:\n"
            "1|  swap the p/2 blocks that must cross dimension d\n"
            "1+|  put the new ones in their places",
    .cost = "(ts + tw·m·p/2)·log p",
    .plan = schedule,
};
