/* Slow, but each rank talks only to its neighbours. */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    int gets_token = plan->rank > 0 ? plan->rank : p;

    plan->role = MV_ROLE_SIGNAL;
    for (int lap = 0; lap < 2 && p > 1; lap++) {
        int round = mv_phase_between(plan, p, plan->rank, plan->rank > 0 ? plan->rank + 1 : p, 1);

        if (round == gets_token)
            mv_receive(plan, gets_token - 1, MV_NOTHING);
        if (round == plan->rank + 1)
            mv_send(plan, round % p, MV_NOTHING);
    }
}

const MvAlgorithm mv_barrier_double_ring = {
    .collective = MV_BARRIER,
    .name = "double-ring",
    .title = N_("Double ring"),
    .open_mpi = "double_ring",
    .topology = MV_RING,
    .description = N_("A token goes round the ring once to show that every rank has arrived, and "
                      "once more to tell them so."),
    .code = "1|pass the token round: everyone has arrived\n"
            "2|pass it round again: everyone may leave",
    .cost = "2·ts·p",
    .plan = schedule,
};
