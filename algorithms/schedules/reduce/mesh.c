/* The mesh's broadcast in reverse. */
#include "algorithms/parts/levels.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_mesh_reduce(plan, mv_result_or_scratch(plan));
}

const MvAlgorithm mv_reduce_mesh = {
    .collective = MV_REDUCE,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_MESH,
    .needs = MV_COMMUTATIVE,
    .description =
        N_("Every column reduces into the root's row, and then that row reduces to the root."),
    .code = "1|in every column: reduce into the root's row\n"
            "2|in the root's row: reduce to the root",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
