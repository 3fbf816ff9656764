/* Census sparse exchange: a reduce-scatter tells each rank how many messages will come.
 * If ranks 0 and 1 send to rank 2, both put a 1 in entry 2 of their tables. The sum of that entry
 * is 2, so rank 2 probes until it has had two messages.
 *
 * Phases:    count the senders, send and probe.
 * Works for: any number of ranks, and the type int64.
 * Cost:      ts·log p + tw·(p − 1) + n·(ts + 2·tw·m), as an estimate.
 * Good for:  few ranks. Its table has an entry for every rank, however few are neighbours.
 */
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
    mv_send_sparse_vectors(plan);
    plan->n_to_probe = n_senders;
}

static const MvPhaseWords pairing_off_phase = {
    N_("Count the senders"),
    {
        {N_("The number of ranks is not a power of two, so each extra rank hands its table to a "
            "neighbour, and sits out.")},
    },
};

static const MvPhaseWords counting_phase = {
    N_("Count the senders"),
    {
        {N_("Each rank swaps half of its part of the table with the rank that is {away} away, and "
            "adds up the half that it keeps."),
         MV_IF_FULL_CUBE},
        {N_("Each remaining rank divides its part of the table with a new partner, and adds up the "
            "entries that it keeps.")},
    },
};

static const MvPhaseWords handing_back_phase = {
    N_("Count the senders"),
    {
        {N_("Each rank that sat out gets its number of senders from its neighbour.")},
    },
};

static const MvPhaseWords sending_phase = {
    N_("Send and probe"),
    {
        {N_("Each rank now knows how many vectors will come, so it sends its own and probes until "
            "it has that many.")},
    },
};

const MvAlgorithm mv_sparse_exchange_census = {
    .collective = MV_SPARSE_EXCHANGE,
    .name = "census",
    .title = N_("Census"),
    .topology = MV_FULLY_CONNECTED,
    .needs = MV_INTEGERS,
    .description = N_("Each rank fills a table with a 1 for every rank that it will send to. A "
                      "reduce-scatter of the tables tells each how many messages to expect, and it "
                      "probes until it has had that many."),
    .good_for = N_("Few ranks. Its table has an entry for every rank, however few are neighbours."),
    .phases = {&pairing_off_phase, &counting_phase, &handing_back_phase, &sending_phase},
    .code = "|fill a table with 1 for each of my targets, and 0 elsewhere\n"
            "123|reduce-scatter the tables: my entry counts my senders\n"
            "4|send each vector, synchronously as in NBX\n"
            "4|probe and receive until I have had that many",
    .cost = "ts·log p + tw·(p − 1) + n·(ts + 2·tw·m)",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
