/* Mesh allgather: the ring's allgather in every row, and then in every column.
 * With 4 ranks in two rows, {0↔1, 2↔3} swap 1 block, and {0↔2, 1↔3} swap a row of 2.
 *
 * Phases:    along the rows, along the columns.
 * Works for: any number of ranks.
 * Cost:      2·ts·(√p − 1) + tw·m·(p − 1), if p is a square.
 * Good for:  a 2-D torus: it uses only neighbours, in fewer steps than one long ring.
 */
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

static const MvPhaseWords in_rows_phase = {
    N_("Along the rows"),
    {
        {N_("In every row, each rank sends its own block to the next rank."), MV_IF_FIRST},
        {N_("In every row, each rank passes on the block that it has just received.")},
    },
};

static const MvPhaseWords in_columns_phase = {
    N_("Along the columns"),
    {
        {N_("In every column, each rank sends all the blocks of its row to the next rank."),
         MV_IF_FIRST},
        {N_("In every column, each rank passes on the row of blocks that it has just received.")},
    },
};

const MvAlgorithm mv_allgather_mesh = {
    .collective = MV_ALLGATHER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_TORUS,
    .description = N_("Each row runs the ring's allgather, and then each column does, with a whole "
                      "row's blocks in every message."),
    .good_for = N_("A 2-D torus: it uses only neighbours, in fewer steps than one long ring."),
    .phases = {&in_rows_phase, &in_columns_phase},
    .code = "1|in every row: pass the blocks round the ring\n"
            "2|in every column: pass the rows' blocks round the ring",
    .cost = "2·ts·(√p − 1) + tw·m·(p − 1)",
    .exact_if = MV_SQUARE,
    .plan = schedule,
};
