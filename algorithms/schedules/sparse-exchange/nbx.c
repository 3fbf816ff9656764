/* NBX sparse exchange, after Hoefler, Siebert and Lumsdaine (2010). A synchronous send ends only
 * when it is received, so a barrier after the sends shows that nothing is on its way.
 * With 4 ranks, step 1 has all the vectors, and steps 2 and 3 are the barrier.
 *
 * Phases:    send and probe, barrier.
 * Works for: any number of ranks.
 * Cost:      n·(ts + 2·tw·m) + ts·⌈log p⌉, as an estimate.
 * Good for:  many ranks with few neighbours, as no rank keeps or sends a table of all ranks.
 */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_send_sparse_vectors(plan);
    mv_disseminate(plan);
}

static const MvPhaseWords sending_phase = {
    N_("Send and probe"),
    {
        {N_("Each rank starts a synchronous send of each of its vectors, and probes for vectors "
            "from others.")},
    },
};

static const MvPhaseWords agreeing_phase = {
    N_("Barrier"),
    {
        {N_("When its own sends have been received, each rank enters the barrier: it signals the "
            "next rank, and goes on probing."),
         MV_IF_FIRST},
        {N_("In the barrier, each rank signals the rank that is {on} further on, and goes on "
            "probing.")},
    },
};

const MvAlgorithm mv_sparse_exchange_nbx = {
    .collective = MV_SPARSE_EXCHANGE,
    .name = "nbx",
    .title = N_("NBX"),
    .topology = MV_FULLY_CONNECTED,
    .description = N_("Each rank starts synchronous sends of its n vectors, of 2m elements on "
                      "average, and probes for messages. When its own have all been received it "
                      "enters a non-blocking barrier, and goes on probing until that completes."),
    .conclusion = N_("The barrier has completed, so every rank has entered it, and so every send "
                     "has been received. That is the consensus: it is safe to stop probing."),
    .good_for =
        N_("Many ranks with few neighbours, as no rank keeps or sends a table of all ranks."),
    .phases = {&sending_phase, &agreeing_phase},
    .code = "1|start a synchronous send of each vector\n"
            "|until the barrier completes:\n"
            "12|  if a probe finds a message: receive it\n"
            "2|  once my sends have all completed: enter the non-blocking barrier",
    .cost = "n·(ts + 2·tw·m) + ts·⌈log p⌉",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
