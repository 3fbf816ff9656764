/* The ring's traffic in 2 log p steps. The lowest dimension comes first, which keeps rank order. */
#include "algorithms/parts/halving.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvFold fold = mv_fold(plan, 0);
    MvRange result = mv_vector(plan, MV_RESULT);
    MvHalving halving;

    mv_rabenseifner_reduce_scatter(plan, &fold, &halving, result);
    mv_doubling_gather(plan, &halving, result);
    mv_fold_out(plan, &fold, result, result);
}

const MvAlgorithm mv_allreduce_rabenseifner = {
    .collective = MV_ALLREDUCE,
    .name = "rabenseifner",
    .title = N_("Rabenseifner"),
    .open_mpi = "rabenseifner",
    .topology = MV_HYPERCUBE,
    .showcase = MV_SHOW_CUBE_PIECES,
    .description =
        N_("A reduce-scatter by recursive halving leaves each rank with the result for one piece "
           "of the vector, and an allgather by recursive doubling spreads the pieces."),
    .code = "1|if p is no power of two: pair the first ranks off\n"
            "|for d from 0 to log p − 1:\n"
            "2|  swap half of my window with my neighbour across dimension d\n"
            "2+|  combine the half that I keep\n"
            "|for d from log p − 1 down to 0:\n"
            "3|  swap all my finished pieces across dimension d\n"
            "4|give the result to the ranks that sat out",
    .cost = "2·ts·log p + 2·tw·m·(p − 1)/p",
    .exact_if = MV_POWER_OF_TWO | MV_EQUAL_PIECES,
    .plan = schedule,
};
