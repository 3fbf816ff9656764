/* Linear barrier: every rank reports to rank 0, which then releases them one by one.
 * With 3 ranks, the steps are {1→0} {2→0} {0→1} {0→2}.
 *
 * Phases:    arrive, release.
 * Works for: any number of ranks.
 * Cost:      2·ts·(p − 1)
 * Good for:  very few ranks. It is the baseline that the trees improve on.
 */
#include "algorithms/parts/linear.h"
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    plan->role = MV_ROLE_SIGNAL;
    mv_linear_to_root(plan, MV_NOTHING, NULL);
    mv_linear_from_root(plan, NULL, MV_NOTHING);
}

static const MvPhaseWords arriving_phase = {
    N_("Arrive"),
    {
        {N_("Rank {from} tells rank 0 that it has arrived.")},
    },
};

static const MvPhaseWords releasing_phase = {
    N_("Release"),
    {
        {N_("Rank 0 tells rank {to} that it may leave.")},
    },
};

const MvAlgorithm mv_barrier_linear = {
    .collective = MV_BARRIER,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("Every rank reports to rank 0, which then releases them one by one."),
    .good_for = N_("Very few ranks. It is the baseline that the trees improve on."),
    .phases = {&arriving_phase, &releasing_phase},
    .code = "1|each rank signals rank 0\n"
            "2|rank 0 signals each rank",
    .cost = "2·ts·(p − 1)",
    .plan = schedule,
};
