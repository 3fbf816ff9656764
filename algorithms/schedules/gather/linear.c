/* No block is sent twice, so it suits long blocks. */
#include "algorithms/parts/linear.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);
    MvRange own = mv_own_block(plan, MV_INPUT);
    int root = plan->scenario->root;

    if (plan->rank == root)
        mv_then_copy(plan, mv_piece(&blocks, root), own);
    mv_linear_to_root(plan, own, &blocks);
}

const MvAlgorithm mv_gather_linear = {
    .collective = MV_GATHER,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "basic_linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("The root receives each rank's block, one after another."),
    .code = "|if I am the root:\n"
            "1|  for each other rank: receive its block\n"
            "1|else: send my block to the root",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
