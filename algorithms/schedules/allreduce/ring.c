/* Ring allreduce: the vector is cut into p pieces. Each goes round the ring once to collect all
 * values, and once more to reach all ranks.
 * With 4 ranks, piece 0 grows on its way 0→1→2→3. Then it is copied on its way 3→0→1→2.
 *
 * Phases:    reduce-scatter, allgather.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      2·(p − 1)·(ts + tw·m/p), if p divides m.
 * Good for:  long vectors: each rank sends less than two vectors, and only to its neighbour.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces inputs = mv_shares(mv_vector(plan, MV_INPUT), plan->n_ranks);
    MvPieces results = mv_shares(mv_vector(plan, MV_RESULT), plan->n_ranks);
    int own = (plan->rank + 1) % plan->n_ranks; /* the piece that this rank finishes */

    mv_ring_reduce_scatter(plan, mv_everyone(plan), inputs, own, mv_piece(&results, own), 1);
    mv_ring_allgather(plan, mv_everyone(plan), results, own);
}

const MvAlgorithm mv_allreduce_ring = {
    .collective = MV_ALLREDUCE,
    .name = "ring",
    .title = N_("Ring"),
    .open_mpi = "ring",
    .topology = MV_RING,
    .needs = MV_COMMUTATIVE,
    .showcase = MV_SHOW_PIECES,
    .description = N_("The vector is cut into p pieces. Each goes round the ring once to collect "
                      "every value, and once more to reach every rank."),
    .good_for =
        N_("Long vectors: each rank sends less than two vectors, and only to its neighbour."),
    .phases = {&mv_phase_ring_reduce_scatter, &mv_phase_ring_allgather},
    .code = "|repeat p − 1 times:\n"
            "1|  pass a piece's partial result on, and receive another\n"
            "1+|  combine it with my own values of that piece\n"
            "|repeat p − 1 times:\n"
            "2|  pass my newest finished piece on, and receive another",
    .cost = "2·(p − 1)·(ts + tw·m/p)",
    .exact_if = MV_EQUAL_PIECES,
    .plan = schedule,
};
