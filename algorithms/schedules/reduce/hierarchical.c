/* Hierarchical reduce: only one partial result leaves each host and each switch.
 * With ranks 0 and 1 on one host, and 2 and 3 on another, the steps are {1→0, 3→2} {2→0}.
 *
 * Phases:    reduce in hosts, reduce across hosts, reduce across switches.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      (ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉), if all levels are full and p is a power of
 *            two.
 * Good for:  clusters, where a message between hosts costs more than one inside a host.
 */
#include "algorithms/parts/levels.h"
#include "algorithms/parts/phases.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_hierarchical_reduce(plan, mv_result_or_scratch(plan));
}

const MvAlgorithm mv_reduce_hierarchical = {
    .collective = MV_REDUCE,
    .name = "hierarchical",
    .title = N_("Hierarchical"),
    .topology = MV_SWITCHED_TREE,
    .needs = MV_COMMUTATIVE,
    .follows_placement = true,
    .description = N_("Values are combined within each host, then within each switch, then between "
                      "the switches, so the fewest messages leave a host or a switch. A flat tree "
                      "does as well only where the placement happens to fit it."),
    .good_for = N_("Clusters, where a message between hosts costs more than one inside a host."),
    .phases = {&mv_phase_reduce_in_hosts, &mv_phase_reduce_across_hosts,
               &mv_phase_reduce_across_switches},
    .code = "1|between my host's r ranks: reduce to its leader\n"
            "2|between the leaders of my switch's h hosts: reduce\n"
            "3|between the leaders of the w switches: reduce",
    .cost = "(ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉)",
    .exact_if = MV_CUBIC_LEVELS,
    .plan = schedule,
};
