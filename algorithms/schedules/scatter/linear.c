/* Linear scatter: the root sends each rank its block in turn.
 * With 4 ranks, the steps are {0→1} {0→2} {0→3}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  long blocks, as no block is sent twice and no rank needs scratch space.
 */
#include "algorithms/parts/linear.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_INPUT);
    MvRange own = mv_own_block(plan, MV_RESULT);
    int root = plan->scenario->root;

    if (plan->rank == root)
        mv_then_copy(plan, own, mv_piece(&blocks, root));
    mv_linear_from_root(plan, &blocks, own);
}

static const MvPhaseWords sending_phase = {
    N_("Scatter"),
    {
        {N_("The root sends rank {to} its block, and no other rank helps it.")},
    },
};

const MvAlgorithm mv_scatter_linear = {
    .collective = MV_SCATTER,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "basic_linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("The root sends each rank its block, one after another."),
    .good_for = N_("Long blocks, as no block is sent twice and no rank needs scratch space."),
    .phases = {&sending_phase},
    .code = "|if I am the root:\n"
            "1|  for each other rank: send it its block\n"
            "1|else: receive my block from the root",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
