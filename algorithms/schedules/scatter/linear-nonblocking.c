/* The linear scatter with all sends posted at once, so one slow receiver holds no other up. */
#include "algorithms/parts/pieces.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_INPUT);
    MvRange own = mv_own_block(plan, MV_RESULT);
    int root = plan->scenario->root;

    if (plan->rank == root)
        mv_then_copy(plan, own, mv_piece(&blocks, root));
    if (mv_phase(plan, plan->n_ranks > 1, plan->rank == root ? plan->n_ranks - 1 : 0) == 0)
        return;
    if (plan->rank != root)
        mv_receive(plan, root, own);
    for (int other = 0; plan->rank == root && other < plan->n_ranks; other++)
        if (other != root)
            mv_send(plan, other, mv_piece(&blocks, other));
}

const MvAlgorithm mv_scatter_linear_nonblocking = {
    .collective = MV_SCATTER,
    .name = "linear-nonblocking",
    .title = N_("Non-blocking linear"),
    .open_mpi = "linear_nb",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("The root starts all its sends at once. They are one step, but still leave "
                      "it one after another."),
    .code = "|if I am the root:\n"
            "1|  start a send to every other rank, then wait for them all\n"
            "1|else: receive my block from the root",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
