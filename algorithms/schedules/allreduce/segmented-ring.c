/* The ring, with a segment size that bounds the scratch space and the first messages. */
#include "algorithms/parts/rings.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_ring_allreduce(plan);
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
