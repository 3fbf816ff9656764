/* Recursive doubling scan: ranks swap totals as in an allreduce, and keep a second value for the
 * result.
 * With 4 ranks, rank 3 takes in the value of rank 2, and then the total of ranks 0 and 1.
 *
 * Works for: any number of ranks, and any operation.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  short vectors on many ranks, as it takes only log p steps.
 */
#include "algorithms/parts/phases.h"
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
    .good_for = N_("Short vectors on many ranks, as it takes only log p steps."),
    .phases = {&mv_phase_doubling_prefix},
    .code = "|for d from 0 to log p − 1:\n"
            "1|  swap totals with my neighbour across dimension d\n"
            "1+|  if it is lower: combine its total into my result\n"
            "1+|  combine its total into mine",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
