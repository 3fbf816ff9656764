/* The data enters each switch and each host exactly once, wherever the ranks lie. */
#include "algorithms/parts/levels.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_hierarchical_broadcast(plan, mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_hierarchical = {
    .collective = MV_BROADCAST,
    .name = "hierarchical",
    .title = N_("Hierarchical"),
    .topology = MV_SWITCHED_TREE,
    .follows_placement = true,
    .description = N_("The data goes first to one rank on each switch, then to one on each host, "
                      "then to the rest, so the fewest messages leave a host or a switch. A flat "
                      "tree does as well only where the placement happens to fit it."),
    .code = "1|between the leaders of the w switches: broadcast\n"
            "2|between the leaders of my switch's h hosts: broadcast\n"
            "3|between my host's r ranks: broadcast",
    .cost = "(ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉)",
    .exact_if = MV_CUBIC_LEVELS,
    .plan = schedule,
};
