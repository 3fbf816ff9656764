/* A row's blocks lie side by side, so the column goes first. */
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

const MvAlgorithm mv_scatter_mesh = {
    .collective = MV_SCATTER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_MESH,
    .description = N_("The root scatters whole rows of blocks along its column, and then each rank "
                      "of that column scatters along its row."),
    .code = "1|in the root's column: scatter the rows' blocks\n"
            "2|in every row: scatter them",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
