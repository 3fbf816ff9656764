/* Mesh broadcast: the data spreads along the root's row, and then down all columns at once.
 * With 4 ranks in two rows, the steps are {0→1} {0→2, 1→3}.
 *
 * Phases:    broadcast in a row, broadcast in columns.
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  a 2-D mesh, where it keeps every message inside one row or one column.
 */
#include "algorithms/parts/levels.h"
#include "algorithms/parts/phases.h"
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
    .good_for = N_("A 2-D mesh, where it keeps every message inside one row or one column."),
    .phases = {&mv_phase_broadcast_in_row, &mv_phase_broadcast_in_columns},
    .code = "1|in the root's row: broadcast by recursive doubling\n"
            "2|in every column: broadcast by recursive doubling",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
