/* Dissemination barrier, after Hensgen, Finkel and Manber (1988): the news of each arrival reaches
 * twice as many ranks in each step.
 * With 5 ranks, rank 0 signals rank 1, then rank 2, then rank 4.
 *
 * Works for: any number of ranks.
 * Cost:      ts·⌈log p⌉
 * Good for:  any number of ranks, as it takes the fewest steps possible.
 */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_disseminate(plan);
}

static const MvPhaseWords signalling_phase = {
    N_("Signal"),
    {
        {N_("Each rank signals the rank that is {on} further on, and then each knows that all have "
            "arrived."),
         MV_IF_LAST},
        {N_("Each rank signals the rank that is {on} further on, and then each knows of {subcube} "
            "ranks that have arrived.")},
    },
};

const MvAlgorithm mv_barrier_dissemination = {
    .collective = MV_BARRIER,
    .name = "dissemination",
    .title = N_("Dissemination"),
    .open_mpi = "bruck",
    .topology = MV_FULLY_CONNECTED,
    .description = N_("In step k every rank signals the one 2^(k−1) further on, so the news of "
                      "each arrival reaches twice as many ranks."),
    .good_for = N_("Any number of ranks, as it takes the fewest steps possible."),
    .phases = {&signalling_phase},
    .code = "|for distance = 1, 2, 4, … below p:\n"
            "1|  signal the rank that far on, and wait for the one that far back",
    .cost = "ts·⌈log p⌉",
    .plan = schedule,
};
