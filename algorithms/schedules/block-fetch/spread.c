/* The same reads, served by as many ranks as there are planes. */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_fetch_cubes(plan);
}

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
    .code = "|expose my planes of the array\n"
            "1|read my cube's planes from their owners, one-sidedly",
    .cost = "c·(ts + tw·m·m·⌈m/c⌉)",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
