/* Rabenseifner's allreduce: a reduce-scatter by recursive halving, and an allgather by recursive
 * doubling. The lowest dimension comes first, which keeps the operands in order.
 * With 4 ranks, {0↔1, 2↔3} swap halves and {0↔2, 1↔3} quarters. The same steps backwards spread the
 * finished pieces.
 *
 * Phases:    pair off, reduce-scatter, allgather, hand back.
 * Works for: any number of ranks, and any operation.
 * Cost:      2·ts·log p + 2·tw·m·(p − 1)/p, if p is a power of two and p divides m.
 * Good for:  long vectors on many ranks: it sends as little as the ring, in 2 log p steps.
 */
#include "algorithms/parts/halving.h"
#include "algorithms/parts/phases.h"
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

static const MvPhaseWords doubling_phase = {
    N_("Allgather"),
    {
        {N_("Each rank swaps all its finished pieces with the rank that is {away} away, and so has "
            "{subcube} of them."),
         MV_IF_FULL_CUBE},
        {N_("Each remaining rank swaps all its finished pieces with a partner, and so has "
            "{subcube} of them.")},
    },
};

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
    .good_for = N_("Long vectors on many ranks: it sends as little as the ring, in 2 log p steps."),
    .phases = {&mv_phase_pair_off_in_halves, &mv_phase_halving, &doubling_phase,
               &mv_phase_hand_back},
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
