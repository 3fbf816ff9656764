/* After Hensgen, Finkel and Manber (1988): the fewest steps on any number of ranks. */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_disseminate(plan);
}

const MvAlgorithm mv_barrier_dissemination = {
    .collective = MV_BARRIER,
    .name = "dissemination",
    .title = N_("Dissemination"),
    .open_mpi = "bruck",
    .topology = MV_FULLY_CONNECTED,
    .description = N_("In step k every rank signals the one 2^(k−1) further on, so the news of "
                      "each arrival reaches twice as many ranks."),
    .code = "|for distance = 1, 2, 4, … below p:\n"
            "1|  signal the rank that far on, and wait for the one that far back",
    .cost = "ts·⌈log p⌉",
    .plan = schedule,
};
