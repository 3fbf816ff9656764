/* The hierarchical reduction to rank 0, then its broadcast. */
#include "algorithms/parts/levels.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_hierarchical_reduce(plan, mv_vector(plan, MV_RESULT));
    mv_hierarchical_broadcast(plan, mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_allreduce_hierarchical = {
    .collective = MV_ALLREDUCE,
    .name = "hierarchical",
    .title = N_("Hierarchical"),
    .topology = MV_SWITCHED_TREE,
    .needs = MV_COMMUTATIVE,
    .follows_placement = true,
    .description = N_("Values are combined within each host, then within each switch, then between "
                      "the switches, and the result returns the same way."),
    .code = "1|between my host's r ranks: reduce to its leader\n"
            "2|between the leaders of my switch's h hosts: reduce\n"
            "3|between the leaders of the w switches: reduce\n"
            "4|between the leaders of the w switches: broadcast\n"
            "5|between the leaders of my switch's h hosts: broadcast\n"
            "6|between my host's r ranks: broadcast",
    .cost = "2·(ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉)",
    .exact_if = MV_CUBIC_LEVELS,
    .plan = schedule,
};
