/* Mesh alltoall: the ring's alltoall brings each block to the right column, and then to the right
 * row.
 * With 4 ranks in two rows, the block from rank 0 for rank 3 goes 0→1→3.
 *
 * Phases:    along the rows, along the columns.
 * Works for: any number of ranks.
 * Cost:      (2·ts + tw·m·p)·(√p − 1), if p is a square.
 * Good for:  a 2-D torus: it uses only neighbours, in fewer steps than one long ring.
 */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvGroup row = mv_row(plan);
    MvGroup column = mv_column(plan);
    uint32_t m = plan->scenario->count;
    uint32_t a_row = (uint32_t)row.size * m;
    uint32_t a_column = (uint32_t)column.size * m;

    /* In between, the blocks lie by the column that they came from, then by the row that they go
     * to. */
    mv_scratch(plan, (uint64_t)plan->n_ranks * m);
    mv_ring_alltoall(plan, row, (MvUnits){{MV_INPUT, 0, a_column, m, a_row, 0, 0, 0}, m},
                     (MvUnits){mv_range(MV_SCRATCH, 0, a_column), a_column});
    mv_ring_alltoall(plan, column, (MvUnits){{MV_SCRATCH, 0, a_row, m, a_column, 0, 0, 0}, m},
                     (MvUnits){mv_range(MV_RESULT, 0, a_row), a_row});
}

static const MvPhaseWords in_rows_phase = {
    N_("Along the rows"),
    {
        {N_("In every row, blocks move to the next rank, which keeps those that are meant for its "
            "column.")},
    },
};

static const MvPhaseWords in_columns_phase = {
    N_("Along the columns"),
    {
        {N_("In every column, blocks move to the next rank, which keeps those that are meant for "
            "it.")},
    },
};

const MvAlgorithm mv_alltoall_mesh = {
    .collective = MV_ALLTOALL,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_TORUS,
    .description = N_("Each row runs the ring algorithm to bring every block to the right column, "
                      "and then each column does, to bring it to the right rank."),
    .good_for = N_("A 2-D torus: it uses only neighbours, in fewer steps than one long ring."),
    .phases = {&in_rows_phase, &in_columns_phase},
    .code = "1|in every row: pass the blocks round, bundled by column\n"
            "2|in every column: pass them round, bundled by row",
    .cost = "(2·ts + tw·m·p)·(√p − 1)",
    .exact_if = MV_SQUARE,
    .plan = schedule,
};
