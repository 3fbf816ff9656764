/* Van de Geijn's broadcast: the root scatters p pieces, which then go round a ring.
 * With 4 ranks, the scatter is {0→2} {0→1, 2→3}. Then piece 0 visits ranks 1, 2 and 3, while the
 * other pieces do likewise.
 *
 * Phases:    scatter, allgather.
 * Works for: any number of ranks.
 * Cost:      ts·(log p + p − 1) + 2·tw·m·(p − 1)/p, if p is a power of two and p divides m.
 * Good for:  very long messages, on any number of ranks.
 */
#include "algorithms/parts/phases.h"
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

static const MvPhaseWords circling_phase = {
    N_("Allgather"),
    {
        {N_("Each rank sends its own piece to the next rank."), MV_IF_FIRST},
        {N_("Each rank passes on the piece that it has just received, and then every rank has all "
            "the pieces."),
         MV_IF_LAST},
        {N_("Each rank passes the piece that it has just received to the next rank.")},
    },
};

const MvAlgorithm mv_broadcast_scatter_ring = {
    .collective = MV_BROADCAST,
    .name = "scatter-ring",
    .title = N_("Van de Geijn"),
    .open_mpi = "scatter_allgather_ring",
    .topology = MV_RING,
    .showcase = MV_SHOW_PIECES,
    .description = N_("The root scatters the data in p pieces, which then travel round a ring "
                      "until every rank has them all."),
    .good_for = N_("Very long messages, on any number of ranks."),
    .phases = {&mv_phase_scatter_pieces, &circling_phase},
    .code = "1|scatter the data in p pieces, down a binomial tree\n"
            "|repeat p − 1 times:\n"
            "2|  pass my newest piece on, and receive another",
    .cost = "ts·(log p + p − 1) + 2·tw·m·(p − 1)/p",
    .exact_if = MV_POWER_OF_TWO | MV_EQUAL_PIECES,
    .plan = schedule,
};
