/* Linear allreduce: rank 0 combines every vector, and sends each rank the result.
 * With 3 ranks, the steps are {1→0} {2→0} {0→1} {0→2}.
 *
 * Phases:    reduce, broadcast.
 * Works for: any number of ranks, and any operation.
 * Cost:      2·(ts + tw·m)·(p − 1)
 * Good for:  very few ranks. It is the baseline that the trees improve on.
 */
#include "algorithms/parts/linear.h"
#include "algorithms/parts/phases.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_linear_reduce(plan, mv_vector(plan, MV_INPUT), mv_vector(plan, MV_RESULT));
    mv_linear_from_root(plan, NULL, mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords sending_phase = {
    N_("Broadcast"),
    {
        {N_("Rank 0 sends the result to rank {to}.")},
    },
};

const MvAlgorithm mv_allreduce_linear = {
    .collective = MV_ALLREDUCE,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "basic_linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("Rank 0 receives and combines every vector in turn, then sends the result to "
                      "each rank in turn."),
    .good_for = N_("Very few ranks. It is the baseline that the trees improve on."),
    .phases = {&mv_phase_linear_reduce, &sending_phase},
    .code = "1|rank 0 receives each vector in turn,\n"
            "1+|       and combines it with its own\n"
            "2|rank 0 sends the result to each rank in turn",
    .cost = "2·(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
