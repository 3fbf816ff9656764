/* Mesh gather: every row gathers into the root's column, which then gathers the rows.
 * With 4 ranks in two rows, {1→0, 3→2} carry 1 block each, and {2→0} carries 2.
 *
 * Phases:    gather in rows, gather in a column.
 * Works for: any number of ranks.
 * Cost:      ts·log p + tw·m·(p − 1), if p is a power of two.
 * Good for:  a 2-D mesh, where it keeps every message inside one row or one column.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvGroup row = mv_row(plan);
    MvGroup column = mv_column(plan);
    MvPieces rows = mv_some_blocks(plan, MV_RESULT, 0, column.size, row.size);
    MvPieces my_row = mv_some_blocks(plan, MV_SCRATCH, row.first, row.size, 1);

    mv_scratch(plan, mv_leads(row) ? my_row.whole.count : 0);
    mv_binomial_gather(plan, row, mv_own_block(plan, MV_INPUT), my_row);
    mv_binomial_gather(plan, mv_only_if(mv_leads(row), column), my_row.whole, rows);
}

static const MvPhaseWords in_rows_phase = {
    N_("Gather in rows"),
    {
        {N_("In every row at once, each sender passes all its blocks towards the root's column.")},
    },
};

static const MvPhaseWords in_column_phase = {
    N_("Gather in a column"),
    {
        {N_("In the root's column, each sender passes whole rows of blocks towards the root.")},
    },
};

const MvAlgorithm mv_gather_mesh = {
    .collective = MV_GATHER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_MESH,
    .description = N_("Every row gathers its blocks in the root's column, and then that column "
                      "gathers the rows."),
    .good_for = N_("A 2-D mesh, where it keeps every message inside one row or one column."),
    .phases = {&in_rows_phase, &in_column_phase},
    .code = "1|in every row: gather into the root's column\n"
            "2|in the root's column: gather the rows' blocks",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
