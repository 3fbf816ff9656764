/* Recursive halving: the hypercube's allgather in reverse. Going far first breaks rank order. */
#include "algorithms/parts/halving.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_halving_reduce_scatter(plan, mv_blocks(plan, MV_INPUT), mv_vector(plan, MV_RESULT));
}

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
    .code = "1|if p is no power of two: pair the first ranks off\n"
            "|for d from log p − 1 down to 0:\n"
            "2|  swap the blocks for the far side of dimension d\n"
            "2+|  combine those that I keep\n"
            "3|give their blocks to the ranks that sat out",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
