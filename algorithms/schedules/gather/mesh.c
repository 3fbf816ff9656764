/* The mesh's scatter in reverse. */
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

const MvAlgorithm mv_gather_mesh = {
    .collective = MV_GATHER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_MESH,
    .description = N_("Every row gathers its blocks in the root's column, and then that column "
                      "gathers the rows."),
    .code = "1|in every row: gather into the root's column\n"
            "2|in the root's column: gather the rows' blocks",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
