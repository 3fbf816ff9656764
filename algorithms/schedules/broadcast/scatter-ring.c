/* For very long messages: the allgather uses only neighbours, and any number of ranks suits it. */
#include "algorithms/parts/rings.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    int label = mv_wrap(plan->rank - plan->scenario->root, p);
    MvGroup everyone = mv_rotating(mv_everyone(plan));
    MvPieces pieces = mv_full_shares(mv_vector(plan, MV_RESULT), p);

    mv_binomial_scatter_in_place(plan, everyone, pieces);
    mv_ring_allgather(plan, everyone, pieces, label);
}

const MvAlgorithm mv_broadcast_scatter_ring = {
    .collective = MV_BROADCAST,
    .name = "scatter-ring",
    .title = N_("Van de Geijn"),
    .open_mpi = "scatter_allgather_ring",
    .topology = MV_RING,
    .showcase = MV_SHOW_PIECES,
    .description = N_("The root scatters the data in p pieces, which then travel round a ring "
                      "until every rank has them all."),
    .code = "1|scatter the data in p pieces, down a binomial tree\n"
            "|repeat p − 1 times:\n"
            "2|  pass my newest piece on, and receive another",
    .cost = "ts·(log p + p − 1) + 2·tw·m·(p − 1)/p",
    .exact_if = MV_POWER_OF_TWO | MV_EQUAL_PIECES,
    .plan = schedule,
};
