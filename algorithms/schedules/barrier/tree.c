/* Binomial tree barrier: a reduce and a broadcast, both with empty messages.
 * With 4 ranks, the steps are {1→0, 3→2} {2→0} {0→2} {0→1, 2→3}.
 *
 * Phases:    arrive, release.
 * Works for: any number of ranks.
 * Cost:      2·ts·log p, if p is a power of two.
 * Good for:  many ranks on a busy network: it needs only 2(p − 1) messages.
 */
#include "algorithms/parts/exchanges.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    plan->role = MV_ROLE_SIGNAL;
    mv_binomial_reduce(plan, mv_everyone(plan), MV_NOTHING, MV_NOTHING);
    mv_binomial_broadcast(plan, mv_everyone(plan), MV_NOTHING);
}

static const MvPhaseWords arriving_phase = {
    N_("Arrive"),
    {
        {N_("Each sender tells its parent, the rank that is {back} further back, that its whole "
            "subtree has arrived.")},
    },
};

static const MvPhaseWords releasing_phase = {
    N_("Release"),
    {
        {N_("Each sender tells a child, the rank that is {on} further on, that every rank has "
            "arrived.")},
    },
};

const MvAlgorithm mv_barrier_tree = {
    .collective = MV_BARRIER,
    .name = "tree",
    .title = N_("Binomial tree"),
    .open_mpi = "tree",
    .topology = MV_HYPERCUBE,
    .drawing = MV_DRAW_BINOMIAL_TREE,
    .description =
        N_("Arrivals are reported up a binomial tree to rank 0, and the release comes down it."),
    .good_for = N_("Many ranks on a busy network: it needs only 2(p − 1) messages."),
    .phases = {&arriving_phase, &releasing_phase},
    .code = "1|wait for my children, then signal my parent\n"
            "2|wait for my parent, then signal my children",
    .cost = "2·ts·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
