/* Mesh scatter: whole rows of blocks go along the root's column, and then each row scatters its
 * own. The column goes first, since a row's blocks lie side by side.
 * With 4 ranks in two rows, {0→2} carries 2 blocks, and {0→1, 2→3} carry 1 each.
 *
 * Phases:    scatter in a column, scatter in rows.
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
    MvPieces rows = mv_some_blocks(plan, MV_INPUT, 0, column.size, row.size);
    MvPieces my_row = mv_some_blocks(plan, MV_SCRATCH, row.first, row.size, 1);

    mv_scratch(plan, mv_leads(row) ? my_row.whole.count : 0);
    mv_binomial_scatter(plan, mv_only_if(mv_leads(row), column), rows, my_row.whole);
    mv_binomial_scatter(plan, row, my_row, mv_own_block(plan, MV_RESULT));
}

static const MvPhaseWords in_column_phase = {
    N_("Scatter in a column"),
    {
        {N_("In the root's column, each sender passes on the blocks for one or more whole rows.")},
    },
};

static const MvPhaseWords in_rows_phase = {
    N_("Scatter in rows"),
    {
        {N_("In every row at once, each sender passes on the blocks for one part of the row.")},
    },
};

const MvAlgorithm mv_scatter_mesh = {
    .collective = MV_SCATTER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_MESH,
    .description = N_("The root scatters whole rows of blocks along its column, and then each rank "
                      "of that column scatters along its row."),
    .good_for = N_("A 2-D mesh, where it keeps every message inside one row or one column."),
    .phases = {&in_column_phase, &in_rows_phase},
    .code = "1|in the root's column: scatter the rows' blocks\n"
            "2|in every row: scatter them",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
