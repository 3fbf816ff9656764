/* The mesh's reduction, then its broadcast. */
#include "algorithms/parts/levels.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_mesh_reduce(plan, mv_vector(plan, MV_RESULT));
    mv_mesh_broadcast(plan, mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_allreduce_mesh = {
    .collective = MV_ALLREDUCE,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_MESH,
    .needs = MV_COMMUTATIVE,
    .description = N_("The columns and then the first row reduce to rank 0, and the result returns "
                      "the same way."),
    .code = "1|in every column: reduce into the first row\n"
            "2|in the first row: reduce to rank 0\n"
            "3|in the first row: broadcast\n"
            "4|in every column: broadcast",
    .cost = "2·(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
