/* Double ring barrier: a token goes round once to collect the arrivals, and once to tell of them.
 * With 3 ranks, the steps are {0→1} {1→2} {2→0}, and then the same again.
 *
 * Phases:    arrive, release.
 * Works for: any number of ranks.
 * Cost:      2·ts·p
 * Good for:  few ranks on a ring. It is slow, but each rank talks only to its neighbours.
 */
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

static const MvPhaseWords arriving_phase = {
    N_("Arrive"),
    {
        {N_("The token returns to rank 0, which now knows that every rank has arrived."),
         MV_IF_LAST},
        {N_("Rank {from} has arrived, so it passes the token to rank {to}.")},
    },
};

static const MvPhaseWords releasing_phase = {
    N_("Release"),
    {
        {N_("The token returns to rank 0, and its second lap is over."), MV_IF_LAST},
        {N_("Rank {from} passes the token to rank {to}, to say that every rank has arrived.")},
    },
};

const MvAlgorithm mv_barrier_double_ring = {
    .collective = MV_BARRIER,
    .name = "double-ring",
    .title = N_("Double ring"),
    .open_mpi = "double_ring",
    .topology = MV_RING,
    .description = N_("A token goes round the ring once to show that every rank has arrived, and "
                      "once more to tell them so."),
    .good_for = N_("Few ranks on a ring. It is slow, but each rank talks only to its neighbours."),
    .phases = {&arriving_phase, &releasing_phase},
    .code = "1|pass the token round: everyone has arrived\n"
            "2|pass it round again: everyone may leave",
    .cost = "2·ts·p",
    .plan = schedule,
};
