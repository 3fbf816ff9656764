/* Mesh reduce: every column reduces into the root's row, which then reduces to the root.
 * With 4 ranks in two rows, the steps are {2→0, 3→1} {1→0}.
 *
 * Phases:    reduce in columns, reduce in a row.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  a 2-D mesh, where it keeps every message inside one row or one column.
 */
#include "algorithms/parts/levels.h"
#include "algorithms/parts/phases.h"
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
    .good_for = N_("A 2-D mesh, where it keeps every message inside one row or one column."),
    .phases = {&mv_phase_reduce_in_columns, &mv_phase_reduce_in_row},
    .code = "1|in every column: reduce into the root's row\n"
            "2|in the root's row: reduce to the root",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
