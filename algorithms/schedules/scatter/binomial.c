/* Rotated binomial tree scatter, as in Open MPI: the ranks are always counted from the root.
 * With 4 ranks and root 1, {1→3} carries 2 blocks, and {1→2, 3→0} carry 1 each.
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
    mv_binomial_scatter(plan, mv_rotating(mv_everyone(plan)), mv_blocks(plan, MV_INPUT),
                        mv_own_block(plan, MV_RESULT));
}

const MvAlgorithm mv_scatter_binomial = {
    .collective = MV_SCATTER,
    .name = "binomial",
    .title = N_("Rotated binomial tree"),
    .open_mpi = "binomial",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("Counting ranks from the root, each holder sends the far half of its blocks "
                      "on, until every rank has just its own."),
    .good_for = N_("Short blocks on a network where all ranks are equally far apart."),
    .phases = {&mv_phase_rotated_scatter},
    .code = "|for distance = p/2, p/4, …, 1:\n"
            "1|  if I have blocks: send the far half that far on\n"
            "1|  else if the rank that far back has them: receive mine",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
