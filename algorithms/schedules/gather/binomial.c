/* Rotated binomial tree gather, as in Open MPI: the ranks are always counted from the root.
 * With 4 ranks and root 1, {2→1, 0→3} carry 1 block each, and {3→1} carries 2.
 *
 * Works for: any number of ranks.
 * Cost:      ts·log p + tw·m·(p − 1), if p is a power of two.
 * Good for:  short blocks on a network where all ranks are equally far apart.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_gather(plan, mv_rotating(mv_everyone(plan)), mv_own_block(plan, MV_INPUT),
                       mv_blocks(plan, MV_RESULT));
}

const MvAlgorithm mv_gather_binomial = {
    .collective = MV_GATHER,
    .name = "binomial",
    .title = N_("Rotated binomial tree"),
    .open_mpi = "binomial",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("Counting ranks from the root, each collects its subtree's blocks and sends "
                      "them to its parent in one message."),
    .good_for = N_("Short blocks on a network where all ranks are equally far apart."),
    .phases = {&mv_phase_rotated_gather},
    .code = "|for distance = 1, 2, …, p/2:\n"
            "1|  if it is my turn: send all my blocks that far back\n"
            "1|  else: receive those of the rank that far on",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
