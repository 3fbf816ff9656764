/* Synchronised linear gather: a rank sends its block only when the root asks for it.
 * With 2 ranks, {0→1} asks, {1→0} carries the first segment, and {1→0} the rest.
 *
 * Works for: any number of ranks.
 * Cost:      (3·ts + tw·m)·(p − 1)
 * Good for:  very long blocks, which would otherwise pile up at the root before it receives them.
 */
#include "algorithms/parts/exchanges.h"
#include "algorithms/parts/linear.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);
    MvRange own = mv_own_block(plan, MV_INPUT);
    int root = plan->scenario->root;

    if (plan->rank == root)
        mv_then_copy(plan, mv_piece(&blocks, root), own);

    int round = 0;
    int other = mv_linear_turn(plan, 3, 1, 2, &round);
    if (other < 0)
        return;

    bool is_root = plan->rank == root;
    MvRange block = is_root ? mv_piece(&blocks, other) : own;
    uint32_t first = mv_segments(plan, block).size;
    MvRange part =
        round == 2 ? mv_range_part(block, 0, first) : mv_range_part(block, first, block.count);
    (is_root == (round == 1) ? mv_send : mv_receive)(plan, is_root ? other : root,
                                                     round == 1 ? MV_NOTHING : part);
}

static const MvPhaseWords asking_phase = {
    N_("Gather"),
    {
        {N_("The root asks rank {to} for its block, with an empty message."), MV_IF_FROM_ROOT},
        {N_("Rank {from} sends what is left of its block, even if that is nothing."),
         MV_IF_SAME_SENDER},
        {N_("Rank {from} answers with the first segment of its block.")},
    },
};

const MvAlgorithm mv_gather_linear_sync = {
    .collective = MV_GATHER,
    .name = "linear-sync",
    .title = N_("Synchronised linear"),
    .open_mpi = "linear_sync",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(SEGMENT),
    .showcase = MV_SHOW_TWO_SEGMENTS,
    .description = N_("The root asks each rank in turn for its block with an empty message. The "
                      "rank sends the block's first segment, then the rest."),
    .good_for =
        N_("Very long blocks, which would otherwise pile up at the root before it receives them."),
    .phases = {&asking_phase},
    .code = "|for each rank but the root, in turn:\n"
            "1|  the root signals it\n"
            "1|  it sends its first segment, then the rest",
    .cost = "(3·ts + tw·m)·(p − 1)",
    .plan = schedule,
};
