/* After Hoefler, Siebert and Lumsdaine (2010). No rank keeps or sends anything that grows with p.
 */
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_send_sparse_vectors(plan);
    mv_note(plan, N_("A rank enters the barrier as soon as its own sends have been received, and "
                     "keeps probing inside it."));
    mv_disseminate(plan);
}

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
    .code = "1|start a synchronous send of each vector\n"
            "|until the barrier completes:\n"
            "12|  if a probe finds a message: receive it\n"
            "2|  once my sends have all completed: enter the non-blocking barrier",
    .cost = "n·(ts + 2·tw·m) + ts·⌈log p⌉",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
