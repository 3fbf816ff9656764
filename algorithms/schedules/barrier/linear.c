/* The baseline. */
#include "algorithms/parts/linear.h"
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    plan->role = MV_ROLE_SIGNAL;
    mv_linear_to_root(plan, MV_NOTHING, NULL);
    mv_linear_from_root(plan, NULL, MV_NOTHING);
}

const MvAlgorithm mv_barrier_linear = {
    .collective = MV_BARRIER,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("Every rank reports to rank 0, which then releases them one by one."),
    .code = "1|each rank signals rank 0\n"
            "2|rank 0 signals each rank",
    .cost = "2·ts·(p − 1)",
    .plan = schedule,
};
