/* No rank has more than two children, so it pipelines well. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_binary_tree, 2,
                      mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_binary = {
    .collective = MV_BROADCAST,
    .name = "binary",
    .title = N_("Binary tree"),
    .open_mpi = "binary_tree",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(SEGMENT),
    .description = N_("Each rank passes the data to its two children, one after the other, so each "
                      "level of the tree takes two sends."),
    .code = "|for each segment of the data:\n"
            "1|  unless I am the root: receive it from my parent\n"
            "1|  send it to each of my children",
    .cost = "2·(ts + tw·m/s)·(log(p + 1) − 2 + s)",
    .exact_if = MV_FULL_BINARY_TREE | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
