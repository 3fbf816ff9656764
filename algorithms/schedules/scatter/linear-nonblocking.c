/* Non-blocking linear scatter: the root starts all its sends at once.
 * With 4 ranks, the only step is {0→1, 0→2, 0→3}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  long blocks when some ranks are late, as one slow receiver need not hold the others
 *            up.
 */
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

static const MvPhaseWords sending_phase = {
    N_("Scatter"),
    {
        {N_("The root starts all its sends at once, and every block goes straight to its rank.")},
    },
};

const MvAlgorithm mv_scatter_linear_nonblocking = {
    .collective = MV_SCATTER,
    .name = "linear-nonblocking",
    .title = N_("Non-blocking linear"),
    .open_mpi = "linear_nb",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("The root starts all its sends at once. They are one step, but still leave "
                      "it one after another."),
    .good_for = N_(
        "Long blocks when some ranks are late, as one slow receiver need not hold the others up."),
    .phases = {&sending_phase},
    .code = "|if I am the root:\n"
            "1|  start a send to every other rank, then wait for them all\n"
            "1|else: receive my block from the root",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
