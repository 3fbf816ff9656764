/* Spread block fetch: the planes of the array lie on many ranks, which serve reads side by side.
 * With 8 ranks and cubes of edge 2, the array has 4 planes on 4 ranks. Each serves at most 4 reads.
 *
 * Works for: any number of ranks.
 * Cost:      c·(ts + tw·m·m·⌈m/c⌉), as an estimate.
 * Good for:  many ranks, as the reads form many short queues instead of one long one.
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
        {N_("Ranks read the planes of their cubes from the ranks that have those planes.")},
    },
};

const MvAlgorithm mv_block_fetch_spread = {
    .collective = MV_BLOCK_FETCH,
    .name = "spread",
    .title = N_("Spread"),
    .topology = MV_FULLY_CONNECTED,
    .spreads_input = true,
    .description =
        N_("The array's planes are spread over the ranks, and each serves only the c cubes that "
           "touch its planes. The queues are shorter, and move side by side. A prime number of "
           "cubes can only form one stack, where each rank has its own cube already."),
    .good_for = N_("Many ranks, as the reads form many short queues instead of one long one."),
    .phases = {&reading_phase},
    .code = "|expose my planes of the array\n"
            "1|read my cube's planes from their owners, one-sidedly",
    .cost = "c·(ts + tw·m·m·⌈m/c⌉)",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
