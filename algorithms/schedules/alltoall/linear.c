/* Linear alltoall: every rank starts all its sends at once. Each starts with the next rank, so that
 * they do not all send to the same one first.
 * With 4 ranks, rank 2 sends to ranks 3, 0 and 1, all in one step.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  medium blocks, on a network that can carry many messages at once.
 */
#include "algorithms/parts/pieces.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    MvPieces inputs = mv_blocks(plan, MV_INPUT);
    MvPieces results = mv_blocks(plan, MV_RESULT);

    mv_then_copy(plan, mv_piece(&results, plan->rank), mv_piece(&inputs, plan->rank));
    if (mv_phase(plan, p > 1, p - 1) == 0)
        return;
    for (int k = 1; k < p; k++) {
        int other = (plan->rank + k) % p;

        mv_exchange(plan, other, mv_piece(&inputs, other), mv_piece(&results, other));
    }
}

static const MvPhaseWords sending_phase = {
    N_("Exchange"),
    {
        {N_("Each rank starts all its sends at once, and every block goes straight to its rank.")},
    },
};

const MvAlgorithm mv_alltoall_linear = {
    .collective = MV_ALLTOALL,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "linear",
    .topology = MV_FULLY_CONNECTED,
    .description = N_("Every rank starts all its sends and receives at once, and leaves their "
                      "order to the network."),
    .good_for = N_("Medium blocks, on a network that can carry many messages at once."),
    .phases = {&sending_phase},
    .code = "1|start a receive from every other rank\n"
            "1|start a send to every other rank\n"
            "|wait for them all",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
