/* The usual way before NBX. Its table has an entry for every rank, however few are neighbours. */
#include "algorithms/parts/exchanges.h"
#include "algorithms/parts/halving.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    const MvSparse *sparse = plan->scenario->sparse;
    MvPieces table = mv_shares(mv_scratch(plan, (uint64_t)plan->n_ranks), plan->n_ranks);
    MvRange n_senders = mv_scratch(plan, 1);

    if (mv_between_phases(plan)) {
        mv_work(plan, MV_WORK_ZEROS, table.whole, MV_NOTHING, MV_NOTHING);
        for (int k = 0; k < sparse->fan; k++)
            mv_work(plan, MV_WORK_ONES,
                    mv_piece(&table, sparse->targets[plan->rank * sparse->fan + k]), MV_NOTHING,
                    MV_NOTHING);
    }
    mv_halving_reduce_scatter(plan, table, n_senders);
    mv_note(plan, N_("Now each rank knows how many messages will come, though not from whom."));
    mv_send_sparse_vectors(plan);
    plan->n_to_probe = n_senders;
}

const MvAlgorithm mv_sparse_exchange_census = {
    .collective = MV_SPARSE_EXCHANGE,
    .name = "census",
    .title = N_("Census"),
    .topology = MV_FULLY_CONNECTED,
    .needs = MV_INTEGERS,
    .description = N_("Each rank fills a table with a 1 for every rank that it will send to. A "
                      "reduce-scatter of the tables tells each how many messages to expect, and it "
                      "probes until it has had that many."),
    .code = "|fill a table with 1 for each of my targets, and 0 elsewhere\n"
            "123|reduce-scatter the tables: my entry counts my senders\n"
            "4|send each vector, synchronously as in NBX\n"
            "4|probe and receive until I have had that many",
    .cost = "ts·log p + tw·(p − 1) + n·(ts + 2·tw·m)",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
