/* Mesh shift: blocks move along the rows, and then along the columns, of a 2-D torus whose ranks
 * count row by row.
 * With 16 ranks and q = 5, the block of rank 3 goes 3→0 along its row, 0→4 because it wrapped
 * round, and 4→8 along its column.
 *
 * Phases:    along the rows, carry, along the columns.
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(√p + 1), as an estimate.
 * Good for:  a long shift on a 2-D torus: neighbours only, in at most about √p steps.
 */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvGroup row = mv_row(plan);
    MvGroup column = mv_column(plan);
    int q = mv_wrap(plan->scenario->shift, plan->n_ranks);
    int n_wrapping = column.size > 1 ? q % row.size : 0;
    bool wrapped = row.me < n_wrapping;
    MvRange data = mv_ring_shift(plan, row, mv_vector(plan, MV_INPUT), q);
    MvRange moved = wrapped ? mv_scratch(plan, data.count) : data;

    if (mv_phase(plan, n_wrapping > 0, wrapped) > 0 && wrapped) {
        mv_send(plan, mv_member(plan, &column, column.me + 1), data);
        mv_receive(plan, mv_member(plan, &column, column.me - 1), moved);
    }
    moved = mv_ring_shift(plan, column, moved, q / row.size);
    mv_then_copy(plan, mv_vector(plan, MV_RESULT), moved);
}

static const MvPhaseWords in_rows_phase = {
    N_("Along the rows"),
    {
        {N_("Every block moves one place along its row.")},
    },
};

static const MvPhaseWords carrying_phase = {
    N_("Carry"),
    {
        {N_("The blocks whose shift passes the end of their row move one row on.")},
    },
};

static const MvPhaseWords in_columns_phase = {
    N_("Along the columns"),
    {
        {N_("Every block moves one place along its column.")},
    },
};

const MvAlgorithm mv_shift_mesh = {
    .collective = MV_SHIFT,
    .name = "mesh",
    .title = N_("Mesh"),
    .topology = MV_TORUS,
    .description = N_("The blocks shift along the rows. Those that wrapped round a row's end move "
                      "one row on to make up for it, and then all shift along the columns. On a "
                      "square, the formula is the most that any q can cost."),
    .good_for = N_("A long shift on a 2-D torus: neighbours only, in at most about √p steps."),
    .phases = {&in_rows_phase, &carrying_phase, &in_columns_phase},
    .code = "1|shift along my row, by q modulo its length\n"
            "2|if my block wrapped round: pass it one row on\n"
            "3|shift along my column, by the whole rows in q",
    .cost = "(ts + tw·m)·(√p + 1)",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
