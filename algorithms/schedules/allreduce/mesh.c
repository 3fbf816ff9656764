/* Mesh allreduce: the columns and then the first row reduce to rank 0, and the result returns.
 * With 4 ranks in two rows, the steps are {2→0, 3→1} {1→0} {0→1} {0→2, 1→3}.
 *
 * Phases:    reduce in columns, reduce in a row, broadcast in a row, broadcast in columns.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      2·(ts + tw·m)·log p, if p is a power of two.
 * Good for:  a 2-D mesh, where it keeps every message inside one row or one column.
 */
#include "algorithms/parts/levels.h"
#include "algorithms/parts/phases.h"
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
    .good_for = N_("A 2-D mesh, where it keeps every message inside one row or one column."),
    .phases = {&mv_phase_reduce_in_columns, &mv_phase_reduce_in_row, &mv_phase_broadcast_in_row,
               &mv_phase_broadcast_in_columns},
    .code = "1|in every column: reduce into the first row\n"
            "2|in the first row: reduce to rank 0\n"
            "3|in the first row: broadcast\n"
            "4|in every column: broadcast",
    .cost = "2·(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
