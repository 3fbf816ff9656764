/* A reduction and a broadcast of nothing. */
#include "algorithms/parts/exchanges.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    plan->role = MV_ROLE_SIGNAL;
    mv_binomial_reduce(plan, mv_everyone(plan), MV_NOTHING, MV_NOTHING);
    mv_binomial_broadcast(plan, mv_everyone(plan), MV_NOTHING);
}

const MvAlgorithm mv_barrier_tree = {
    .collective = MV_BARRIER,
    .name = "tree",
    .title = N_("Binomial tree"),
    .open_mpi = "tree",
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description =
        N_("Arrivals are reported up a binomial tree to rank 0, and the release comes down it."),
    .code = "1|wait for my children, then signal my parent\n"
            "2|wait for my parent, then signal my children",
    .cost = "2·ts·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
