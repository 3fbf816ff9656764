/* All the data leaves through rank 0's one link. */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_fetch_cubes(plan);
}

const MvAlgorithm mv_block_fetch_root = {
    .collective = MV_BLOCK_FETCH,
    .name = "root",
    .title = N_("Single-owner"),
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description =
        N_("Rank 0 exposes the whole array, and every other rank reads its cube at once. The reads "
           "queue up at rank 0, so the last one waits for all the others."),
    .code = "|expose my planes of the array\n"
            "1|read my cube's planes from their owners, one-sidedly",
    .cost = "(p − 1)·(ts + tw·m·m·m)",
    .exact_if = MV_SOME_DATA,
    .plan = schedule,
};
