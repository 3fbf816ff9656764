/* Recursive doubling allreduce: partners swap partial results, and both combine them.
 * With 4 ranks, the steps are {0↔1, 2↔3} {0↔2, 1↔3}. With 6 ranks, 0 and 2 first hand their values
 * to 1 and 3, and get the result back at the end.
 *
 * Phases:    pair off, swap and combine, hand back.
 * Works for: any number of ranks, and any operation.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  short vectors, as it takes only log p steps. A long one is sent whole in each.
 */
#include "algorithms/parts/fold.h"
#include "algorithms/parts/phases.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvFold fold = mv_fold(plan, 1);
    MvRange result = mv_vector(plan, MV_RESULT);
    MvRange incoming = mv_scratch(plan, result.count);
    MvRange first = mv_fold_in(plan, &fold, mv_vector(plan, MV_INPUT), result, incoming);

    if (plan->n_ranks == 1)
        mv_then_copy(plan, result, first);

    int round = mv_fold_cube_phase(plan, &fold);
    if (round > 0) {
        int peer = mv_fold_rank(&fold, fold.corner ^ 1 << (round - 1));
        MvRange mine = round == 1 ? first : result;

        mv_exchange(plan, peer, mine, incoming);
        mv_combine_with(plan, peer, result, mine, incoming);
    }
    mv_fold_out(plan, &fold, result, result);
}

static const MvPhaseWords doubling_phase = {
    N_("Swap and combine"),
    {
        {N_("Each rank swaps its partial result across dimension {dimension}, with the rank that "
            "is {away} away, and both combine the two."),
         MV_IF_FULL_CUBE},
        {N_("Each remaining rank swaps its partial result with a new partner, and both combine the "
            "two.")},
    },
};

const MvAlgorithm mv_allreduce_hypercube = {
    .collective = MV_ALLREDUCE,
    .name = "hypercube",
    .title = N_("Recursive doubling"),
    .open_mpi = "recursive_doubling",
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description = N_("In each step, every rank swaps its partial result with its neighbour across "
                      "one dimension of the cube, the lowest first, and both combine the two."),
    .good_for =
        N_("Short vectors, as it takes only log p steps. A long one is sent whole in each."),
    .phases = {&mv_phase_pair_off, &doubling_phase, &mv_phase_hand_back},
    .code = "1|if p is no power of two: pair the first ranks off\n"
            "|for d from 0 to log p − 1:\n"
            "2|  swap partial results with my neighbour across dimension d\n"
            "2+|  combine the two, the lower rank's on the left\n"
            "3|give the result to the ranks that sat out",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
