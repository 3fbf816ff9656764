/* Open MPI's: the hypercube's tree, but rotated to another root even in a full cube. */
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
    .code = "|for distance = p/2, p/4, …, 1:\n"
            "1|  if I have blocks: send the far half that far on\n"
            "1|  else if the rank that far back has them: receive mine",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
