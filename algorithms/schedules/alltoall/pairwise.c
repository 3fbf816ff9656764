/* Pairwise exchange alltoall: every block goes straight to its rank, one in each step. In a full
 * cube, the pairs of a step share no link.
 * With 4 ranks, the steps are {0↔1, 2↔3} {0↔2, 1↔3} {0↔3, 1↔2}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(p − 1), if p is a power of two.
 * Good for:  long blocks, as no block is sent twice.
 */
#include "algorithms/cube.h"
#include "algorithms/parts/pieces.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    MvPieces inputs = mv_blocks(plan, MV_INPUT);
    MvPieces results = mv_blocks(plan, MV_RESULT);

    mv_then_copy(plan, mv_piece(&results, plan->rank), mv_piece(&inputs, plan->rank));

    int k = mv_phase(plan, p - 1, p - 1);
    if (k == 0)
        return;

    int to = mv_is_power_of_two(p) ? plan->rank ^ k : (plan->rank + k) % p;
    int from = mv_is_power_of_two(p) ? to : mv_wrap(plan->rank - k, p);
    mv_send(plan, to, mv_piece(&inputs, to));
    mv_receive(plan, from, mv_piece(&results, from));
}

static const MvPhaseWords pairing_phase = {
    N_("Exchange"),
    {
        {N_("Each rank swaps one block with the rank whose number is its own XOR {xor}."),
         MV_IF_FULL_CUBE},
        {N_("Each rank sends one block straight to the rank that is {on} further on, and gets one "
            "from equally far back.")},
    },
};

const MvAlgorithm mv_alltoall_pairwise = {
    .collective = MV_ALLTOALL,
    .name = "pairwise",
    .title = N_("Pairwise exchange"),
    .open_mpi = "pairwise",
    .topology = MV_HYPERCUBE,
    .description = N_("Every block goes straight to its rank. In step k a rank swaps with its rank "
                      "XOR k, or, if p is no power of two, sends k ranks on."),
    .good_for = N_("Long blocks, as no block is sent twice."),
    .phases = {&pairing_phase},
    .code = "|for k from 1 to p − 1:\n"
            "1|  send one block straight to its rank, and receive one",
    .cost = "(ts + tw·m)·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
