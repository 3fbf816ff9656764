/* Linear gather: the root receives each rank's block in turn.
 * With 4 ranks, the steps are {1→0} {2→0} {3→0}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  long blocks, as no block is sent twice and no rank needs scratch space.
 */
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

static const MvPhaseWords receiving_phase = {
    N_("Gather"),
    {
        {N_("Rank {from} sends its block straight to the root.")},
    },
};

const MvAlgorithm mv_gather_linear = {
    .collective = MV_GATHER,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "basic_linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("The root receives each rank's block, one after another."),
    .good_for = N_("Long blocks, as no block is sent twice and no rank needs scratch space."),
    .phases = {&receiving_phase},
    .code = "|if I am the root:\n"
            "1|  for each other rank: receive its block\n"
            "1|else: send my block to the root",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
