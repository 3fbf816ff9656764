/* Segmented ring allreduce: the ring, with the reduce-scatter done one segment at a time.
 * With 4 ranks and 2 segments in a piece, the first segments go round in steps 1 to 3, and the
 * second ones in steps 4 to 6. Steps 7 to 9 spread the whole pieces.
 *
 * Phases:    reduce-scatter, allgather.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      2·(p − 1)·(ts + tw·m/p), if p divides m and there is one segment.
 * Good for:  very long vectors when memory is short, as it needs less scratch space than the ring.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces inputs = mv_shares(mv_vector(plan, MV_INPUT), plan->n_ranks);
    MvPieces results = mv_shares(mv_vector(plan, MV_RESULT), plan->n_ranks);
    int own = (plan->rank + 1) % plan->n_ranks; /* the piece that this rank finishes */
    int n_passes = mv_segments(plan, mv_piece(&inputs, 0)).n;

    mv_ring_reduce_scatter(plan, mv_everyone(plan), inputs, own, mv_piece(&results, own), n_passes);
    mv_ring_allgather(plan, mv_everyone(plan), results, own);
}

const MvAlgorithm mv_allreduce_segmented_ring = {
    .collective = MV_ALLREDUCE,
    .name = "segmented-ring",
    .title = N_("Segmented ring"),
    .open_mpi = "segmented_ring",
    .topology = MV_RING,
    .choices = MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .showcase = MV_SHOW_SEGMENTED_PIECES,
    .description = N_("Like the ring, but the pieces are combined a segment at a time, in several "
                      "passes, which needs less scratch space."),
    .good_for =
        N_("Very long vectors when memory is short, as it needs less scratch space than the ring."),
    .phases = {&mv_phase_ring_reduce_scatter, &mv_phase_ring_allgather},
    .code = "|for each segment of a piece:\n"
            "|  repeat p − 1 times:\n"
            "1|    pass a piece's partial result on, and receive another\n"
            "1+|    combine it with my own values of that piece\n"
            "|repeat p − 1 times:\n"
            "2|  pass my newest finished piece on, and receive another",
    .cost = "2·(p − 1)·(ts + tw·m/p)",
    .exact_if = MV_EQUAL_PIECES | MV_ONE_SEGMENT,
    .plan = schedule,
};
