/* Hierarchical broadcast: the data enters each switch and each host only once.
 * With ranks 0 and 1 on one host, and 2 and 3 on another, the steps are {0→2} {0→1, 2→3}.
 *
 * Phases:    broadcast across switches, broadcast across hosts, broadcast in hosts.
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉), if all levels are full and p is a power of
 *            two.
 * Good for:  clusters, where a message between hosts costs more than one inside a host.
 */
#include "algorithms/parts/levels.h"
#include "algorithms/parts/phases.h"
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
    .good_for = N_("Clusters, where a message between hosts costs more than one inside a host."),
    .phases = {&mv_phase_broadcast_across_switches, &mv_phase_broadcast_across_hosts,
               &mv_phase_broadcast_in_hosts},
    .code = "1|between the leaders of the w switches: broadcast\n"
            "2|between the leaders of my switch's h hosts: broadcast\n"
            "3|between my host's r ranks: broadcast",
    .cost = "(ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉)",
    .exact_if = MV_CUBIC_LEVELS,
    .plan = schedule,
};
