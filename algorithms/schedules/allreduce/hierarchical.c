/* Hierarchical allreduce: the hierarchical reduce to rank 0, and then its broadcast.
 * With ranks 0 and 1 on one host, and 2 and 3 on another, the steps are {1→0, 3→2} {2→0} {0→2}
 * {0→1, 2→3}.
 *
 * Phases:    reduce in hosts, reduce across hosts, reduce across switches, broadcast across
 *            switches, broadcast across hosts, broadcast in hosts.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      2·(ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉), if all levels are full and p is a power
 *            of two.
 * Good for:  clusters, where a message between hosts costs more than one inside a host.
 */
#include "algorithms/parts/levels.h"
#include "algorithms/parts/phases.h"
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
    .good_for = N_("Clusters, where a message between hosts costs more than one inside a host."),
    .phases = {&mv_phase_reduce_in_hosts, &mv_phase_reduce_across_hosts,
               &mv_phase_reduce_across_switches, &mv_phase_broadcast_across_switches,
               &mv_phase_broadcast_across_hosts, &mv_phase_broadcast_in_hosts},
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
