/* The ring's allgather in each dimension of a 2-D torus. */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);
    MvGroup row = mv_row(plan);
    MvGroup column = mv_column(plan);
    MvPieces rows = mv_some_blocks(plan, MV_RESULT, 0, column.size, row.size);
    MvPieces my_row = mv_pieces_in(mv_some_blocks(plan, MV_RESULT, row.first, row.size, 1),
                                   mv_piece(&rows, column.me));

    mv_then_copy(plan, mv_piece(&blocks, plan->rank), mv_own_block(plan, MV_INPUT));
    mv_ring_allgather(plan, row, my_row, row.me);
    mv_ring_allgather(plan, column, rows, column.me);
}

const MvAlgorithm mv_allgather_mesh = {
    .collective = MV_ALLGATHER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_TORUS,
    .description = N_("Each row runs the ring's allgather, and then each column does, with a whole "
                      "row's blocks in every message."),
    .code = "1|in every row: pass the blocks round the ring\n"
            "2|in every column: pass the rows' blocks round the ring",
    .cost = "2·ts·(√p − 1) + tw·m·(p − 1)",
    .exact_if = MV_SQUARE,
    .plan = schedule,
};
