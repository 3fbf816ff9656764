/* Recursive halving reduce-scatter: each rank gives away the half of its blocks that belongs on its
 * partner's side. The far partner comes first, which changes the order of the operands.
 * With 4 ranks, {0↔2, 1↔3} swap 2 blocks, and {0↔1, 2↔3} swap 1.
 *
 * Phases:    pair off, swap and combine, hand back.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      ts·log p + tw·m·(p − 1), if p is a power of two.
 * Good for:  short blocks, as it takes only log p steps.
 */
#include "algorithms/parts/halving.h"
#include "algorithms/parts/phases.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_halving_reduce_scatter(plan, mv_blocks(plan, MV_INPUT), mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords halving_phase = {
    N_("Swap and combine"),
    {
        {N_("Each rank sends to the rank that is {away} away. It gives the half of its blocks that "
            "belongs on that side, and combines the half that it keeps."),
         MV_IF_FULL_CUBE},
        {N_("Each remaining rank sends a partner the blocks that belong on that side, and combines "
            "those that it keeps.")},
    },
};

const MvAlgorithm mv_reduce_scatter_hypercube = {
    .collective = MV_REDUCE_SCATTER,
    .name = "hypercube",
    .title = N_("Recursive halving"),
    .open_mpi = "recursive_halving",
    .topology = MV_HYPERCUBE,
    .needs = MV_COMMUTATIVE,
    .description =
        N_("In each step, every rank sends its neighbour across one dimension, the highest first, "
           "the blocks that belong on that side, and combines those that come back with its own."),
    .good_for = N_("Short blocks, as it takes only log p steps."),
    .phases = {&mv_phase_pair_off, &halving_phase, &mv_phase_hand_back},
    .code = "1|if p is no power of two: pair the first ranks off\n"
            "|for d from log p − 1 down to 0:\n"
            "2|  swap the blocks for the far side of dimension d\n"
            "2+|  combine those that I keep\n"
            "3|give their blocks to the ranks that sat out",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
