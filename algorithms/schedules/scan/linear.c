/* The fewest messages, but only one at a time. */
#include "algorithms/parts/prefix.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_linear_prefix(plan, true);
}

const MvAlgorithm mv_scan_linear = {
    .collective = MV_SCAN,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "linear",
    .topology = MV_RING,
    .description = N_("Each rank receives the running total from the one before it, adds its own "
                      "value, and sends that to the next."),
    .code = "1|unless I am first: receive the total so far\n"
            "1+|combine it with my value\n"
            "1|unless I am last: send that on",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
