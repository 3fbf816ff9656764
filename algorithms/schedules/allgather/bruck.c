/* The fewest steps on any number of ranks. A range that wraps stands in for Bruck's final rotation.
 */
#include "algorithms/cube.h"
#include "algorithms/parts/pieces.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);
    int p = plan->n_ranks;

    mv_then_copy(plan, mv_piece(&blocks, plan->rank), mv_own_block(plan, MV_INPUT));

    int round = mv_phase(plan, mv_cube_dimensions(p), mv_cube_dimensions(p));
    if (round == 0)
        return;

    int distance = 1 << (round - 1);
    int n = distance < p - distance ? distance : p - distance;
    int source = (plan->rank + distance) % p;
    mv_send(plan, mv_wrap(plan->rank - distance, p), mv_pieces(&blocks, plan->rank, n));
    mv_receive(plan, source, mv_pieces(&blocks, source, n));
}

const MvAlgorithm mv_allgather_bruck = {
    .collective = MV_ALLGATHER,
    .name = "bruck",
    .title = N_("Bruck"),
    .open_mpi = "bruck",
    .topology = MV_FULLY_CONNECTED,
    .description =
        N_("Each rank has a run of blocks that starts with its own. In each step it gets the run "
           "that follows, from the rank where that starts, so the run doubles."),
    .code = "|for distance = 1, 2, 4, … below p:\n"
            "1|  send my run of blocks that far back\n"
            "1|  receive the next run from the rank that far on",
    .cost = "ts·⌈log p⌉ + tw·m·(p − 1)",
    .plan = schedule,
};
