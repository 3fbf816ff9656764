/* The allreduce's messages, with a second accumulator. */
#include "algorithms/parts/prefix.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_hypercube_prefix(plan, true);
}

const MvAlgorithm mv_scan_hypercube = {
    .collective = MV_SCAN,
    .name = "hypercube",
    .title = N_("Recursive doubling"),
    .open_mpi = "recursive_doubling",
    .topology = MV_HYPERCUBE,
    .description =
        N_("Ranks swap their subcubes' totals across each dimension, as in an allreduce. A rank's "
           "result takes in its own value and only what comes from lower ranks."),
    .code = "|for d from 0 to log p − 1:\n"
            "1|  swap totals with my neighbour across dimension d\n"
            "1+|  if it is lower: combine its total into my result\n"
            "1+|  combine its total into mine",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
