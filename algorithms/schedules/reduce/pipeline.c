/* The pipeline broadcast in reverse. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_reduce(plan, mv_rotating(mv_everyone(plan)), &mv_chains, 1, mv_vector(plan, MV_INPUT),
                   mv_result_or_scratch(plan));
}

const MvAlgorithm mv_reduce_pipeline = {
    .collective = MV_REDUCE,
    .name = "pipeline",
    .title = N_("Pipeline"),
    .open_mpi = "pipeline",
    .topology = MV_RING,
    .choices = MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .showcase = MV_SHOW_SEGMENTS,
    .description = N_("Each rank combines what its successor sends with its own values and passes "
                      "that on. Cut into s segments, the vector keeps every link busy at once."),
    .code = "|for each segment of the vector:\n"
            "1|  receive a partial result from each of my children\n"
            "1+|  combine them with my own\n"
            "1|  unless I am the root: send that to my parent",
    .cost = "(ts + tw·m/s)·(p − 2 + s)",
    .exact_if = MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
