/* Recursive doubling in each dimension of a 2-D mesh. */
#include "algorithms/parts/levels.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_mesh_broadcast(plan, mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_mesh = {
    .collective = MV_BROADCAST,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_MESH,
    .description = N_("The root broadcasts along its row, and then every rank of that row "
                      "broadcasts along its column."),
    .code = "1|in the root's row: broadcast by recursive doubling\n"
            "2|in every column: broadcast by recursive doubling",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
