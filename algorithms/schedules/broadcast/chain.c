/* Several pipelines side by side: shorter than one, but the root must feed them all. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_chains, plan->scenario->arity,
                      mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_chain = {
    .collective = MV_BROADCAST,
    .name = "chain",
    .title = N_("Chain"),
    .open_mpi = "chain",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(FANOUT) | MV_TAKES(SEGMENT),
    .showcase = MV_SHOW_SEGMENTS,
    .description = N_("The other ranks form k chains that hang from the root, and each segment of "
                      "the data flows down all of them."),
    .code = "|for each segment of the data:\n"
            "1|  unless I am the root: receive it from my parent\n"
            "1|  send it to each of my children",
    .cost = "(ts + tw·m/s)·(k·s + (p − 1)/k − 1)",
    .exact_if = MV_EQUAL_CHAINS | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
