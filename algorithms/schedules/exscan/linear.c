/* Linear exclusive scan: a running total goes from the first rank to the last.
 * With the values 1, 2 and 3, {0→1} carries 1 and {1→2} carries 3. Those are the results of ranks 1
 * and 2.
 *
 * Works for: any number of ranks, and any operation.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  few ranks. It sends the fewest messages, but only one at a time.
 */
#include "algorithms/parts/prefix.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_linear_prefix(plan, false);
}

static const MvPhaseWords passing_phase = {
    N_("Scan"),
    {
        {N_("Rank {from} sends the total so far to rank {to}, which keeps it as its result.")},
    },
};

const MvAlgorithm mv_exscan_linear = {
    .collective = MV_EXSCAN,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "linear",
    .topology = MV_RING,
    .description = N_("Each rank receives the running total from the one before it, adds its own "
                      "value, and sends that to the next. What it received is its result."),
    .good_for = N_("Few ranks. It sends the fewest messages, but only one at a time."),
    .phases = {&passing_phase},
    .code = "1|unless I am first: receive the total so far\n"
            "1+|combine it with my value\n"
            "1|unless I am last: send that on",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
