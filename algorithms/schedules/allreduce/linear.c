/* The baseline. */
#include "algorithms/parts/linear.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_linear_reduce(plan, mv_vector(plan, MV_INPUT), mv_vector(plan, MV_RESULT));
    mv_linear_from_root(plan, NULL, mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_allreduce_linear = {
    .collective = MV_ALLREDUCE,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "basic_linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("Rank 0 receives and combines every vector in turn, then sends the result to "
                      "each rank in turn."),
    .code = "1|rank 0 receives each vector in turn,\n"
            "1+|       and combines it with its own\n"
            "2|rank 0 sends the result to each rank in turn",
    .cost = "2·(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
