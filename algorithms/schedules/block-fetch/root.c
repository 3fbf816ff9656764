/* Single-owner block fetch: rank 0 has the whole array, so all data leaves through its one link.
 * With 8 ranks, the 7 others read their cubes from rank 0, and the last waits for 6 reads.
 *
 * Works for: any number of ranks.
 * Cost:      (p − 1)·(ts + tw·m·m·m), if m is not 0.
 * Good for:  few ranks, or an array that only one rank can load.
 */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_fetch_cubes(plan);
}

static const MvPhaseWords reading_phase = {
    N_("Read"),
    {
        {N_("Each other rank reads its cube from rank 0, which has the whole array.")},
    },
};

const MvAlgorithm mv_block_fetch_root = {
    .collective = MV_BLOCK_FETCH,
    .name = "root",
    .title = N_("Single-owner"),
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description =
        N_("Rank 0 exposes the whole array, and every other rank reads its cube at once. The reads "
           "queue up at rank 0, so the last one waits for all the others."),
    .good_for = N_("Few ranks, or an array that only one rank can load."),
    .phases = {&reading_phase},
    .code = "|expose my planes of the array\n"
            "1|read my cube's planes from their owners, one-sidedly",
    .cost = "(p − 1)·(ts + tw·m·m·m)",
    .exact_if = MV_SOME_DATA,
    .plan = schedule,
};
