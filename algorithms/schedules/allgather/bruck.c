/* Bruck's allgather: each rank has a run of blocks that starts with its own, and the run doubles. A
 * range that wraps round stands in for Bruck's final rotation.
 * With 5 ranks, rank 0 gets block 1 from rank 1, blocks 2 and 3 from rank 2, and block 4 from rank
 * 4.
 *
 * Works for: any number of ranks.
 * Cost:      ts·⌈log p⌉ + tw·m·(p − 1)
 * Good for:  short blocks on any number of ranks, as it takes the fewest steps possible.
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

static const MvPhaseWords doubling_phase = {
    N_("Allgather"),
    {
        {N_("Each rank sends to the rank that is {back} further back. It gives the blocks that are "
            "still missing there."),
         MV_IF_LAST},
        {N_("Each rank sends all its blocks to the rank that is {back} further back, and gets as "
            "many, so it has {subcube}.")},
    },
};

const MvAlgorithm mv_allgather_bruck = {
    .collective = MV_ALLGATHER,
    .name = "bruck",
    .title = N_("Bruck"),
    .open_mpi = "bruck",
    .topology = MV_FULLY_CONNECTED,
    .description =
        N_("Each rank has a run of blocks that starts with its own. In each step it gets the run "
           "that follows, from the rank where that starts, so the run doubles."),
    .good_for = N_("Short blocks on any number of ranks, as it takes the fewest steps possible."),
    .phases = {&doubling_phase},
    .code = "|for distance = 1, 2, 4, … below p:\n"
            "1|  send my run of blocks that far back\n"
            "1|  receive the next run from the rank that far on",
    .cost = "ts·⌈log p⌉ + tw·m·(p − 1)",
    .plan = schedule,
};
