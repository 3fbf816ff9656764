/* One partial result leaves each host and each switch, wherever the ranks lie. */
#include "algorithms/parts/levels.h"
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
    .code = "1|between my host's r ranks: reduce to its leader\n"
            "2|between the leaders of my switch's h hosts: reduce\n"
            "3|between the leaders of the w switches: reduce",
    .cost = "(ts + tw·m)·(⌈log r⌉ + ⌈log h⌉ + ⌈log w⌉)",
    .exact_if = MV_CUBIC_LEVELS,
    .plan = schedule,
};
