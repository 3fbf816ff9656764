/* Mesh reduce-scatter: the ring's reduce-scatter in every column, and then in every row.
 * With 4 ranks in two rows, {0↔2, 1↔3} swap a row of 2 blocks, and {0↔1, 2↔3} swap 1.
 *
 * Phases:    along the columns, along the rows.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      2·ts·(√p − 1) + tw·m·(p − 1), if p is a square.
 * Good for:  a 2-D torus: it uses only neighbours, in fewer steps than one long ring.
 */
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

static const MvPhaseWords in_columns_phase = {
    N_("Along the columns"),
    {
        {N_("In every column, each rank passes a whole row of blocks to the next rank, which "
            "combines them with its own.")},
    },
};

static const MvPhaseWords in_rows_phase = {
    N_("Along the rows"),
    {
        {N_("In every row, each rank passes one block to the next rank, which combines it with its "
            "own.")},
    },
};

const MvAlgorithm mv_reduce_scatter_mesh = {
    .collective = MV_REDUCE_SCATTER,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_TORUS,
    .needs = MV_COMMUTATIVE,
    .description = N_("Each column runs the ring algorithm on whole rows of blocks, and then each "
                      "row runs it on its own."),
    .good_for = N_("A 2-D torus: it uses only neighbours, in fewer steps than one long ring."),
    .phases = {&in_columns_phase, &in_rows_phase},
    .code = "1|in every column: combine the rows' blocks round the ring\n"
            "2|in every row: combine its blocks round the ring",
    .cost = "2·ts·(√p − 1) + tw·m·(p − 1)",
    .exact_if = MV_SQUARE,
    .plan = schedule,
};
