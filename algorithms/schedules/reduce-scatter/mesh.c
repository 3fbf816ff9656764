/* The mesh's allgather in reverse. */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvGroup row = mv_row(plan);
    MvGroup column = mv_column(plan);
    MvPieces my_row = mv_some_blocks(plan, MV_SCRATCH, row.first, row.size, 1);

    mv_scratch(plan, my_row.whole.count);
    mv_ring_reduce_scatter(plan, column, mv_some_blocks(plan, MV_INPUT, 0, column.size, row.size),
                           column.me, my_row.whole, 1);
    mv_ring_reduce_scatter(plan, row, my_row, row.me, mv_vector(plan, MV_RESULT), 1);
}

const MvAlgorithm mv_reduce_scatter_mesh = {
    .collective = MV_REDUCE_SCATTER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_TORUS,
    .needs = MV_COMMUTATIVE,
    .description = N_("Each column runs the ring algorithm on whole rows of blocks, and then each "
                      "row runs it on its own."),
    .code = "1|in every column: combine the rows' blocks round the ring\n"
            "2|in every row: combine its blocks round the ring",
    .cost = "2·ts·(√p − 1) + tw·m·(p − 1)",
    .exact_if = MV_SQUARE,
    .plan = schedule,
};
