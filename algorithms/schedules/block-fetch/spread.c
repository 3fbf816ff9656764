/* The same reads, served by as many ranks as there are planes. */
#include "exchanges.h"
#include "i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_fetch_cubes(plan);
}

const MvAlgorithm mv_block_fetch_spread = {
    .collective = MV_BLOCK_FETCH,
    .name = "spread",
    .topology = MV_FULLY_CONNECTED,
    .spreads_input = true,
    .description =
        N_("The array's planes are spread over the ranks, and each rank reads its cube from those "
           "that have its planes. The queues are shorter, and move side by side."),
    .code = "|expose my planes of the array\n"
            "1|read my cube's planes from their owners, one-sidedly",
    .cost = "(ts + tw·m·m)·√p·m",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
