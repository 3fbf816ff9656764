/* Linear reduce: the root receives and combines each vector in turn. It takes the ranks outwards
 * from itself, which keeps the operands in order.
 * With 4 ranks, the steps are {1→0} {2→0} {3→0}.
 *
 * Works for: any number of ranks, and any operation.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  very few ranks. It is the baseline that the trees improve on.
 */
#include "algorithms/parts/linear.h"
#include "algorithms/parts/phases.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_linear_reduce(plan, mv_vector(plan, MV_INPUT), mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_reduce_linear = {
    .collective = MV_REDUCE,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description =
        N_("The root receives each rank's vector in turn, and does all the combining itself."),
    .good_for = N_("Very few ranks. It is the baseline that the trees improve on."),
    .phases = {&mv_phase_linear_reduce},
    .code = "|if I am the root, for each other rank:\n"
            "1|  receive its vector\n"
            "1+|  combine it with mine\n"
            "1|else: send my vector to the root",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
