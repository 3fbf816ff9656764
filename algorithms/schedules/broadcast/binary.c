/* Binary tree broadcast: each rank passes the data to its two children.
 * With 7 ranks, the steps are {0→1, 0→2} {1→3, 1→5, 2→4, 2→6}.
 *
 * Works for: any number of ranks.
 * Cost:      2·(ts + tw·m/s)·(log(p + 1) − 2 + s), if p + 1 is a power of two and the segments are
 *            equally long.
 * Good for:  medium and long messages in segments, as no rank sends the data more than twice.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_binary_tree, 2,
                      mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords descending_phase = {
    N_("Broadcast"),
    {
        {N_("The root sends the first segment down the tree."), MV_IF_FIRST | MV_IF_SEGMENTED},
        {N_("The segments follow each other down the tree, one step apart."), MV_IF_SEGMENTED},
        {N_("The data goes one level down the tree, so that {reached} ranks have it.")},
    },
};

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
    .good_for =
        N_("Medium and long messages in segments, as no rank sends the data more than twice."),
    .phases = {&descending_phase},
    .code = "|for each segment of the data:\n"
            "1|  unless I am the root: receive it from my parent\n"
            "1|  send it to each of my children",
    .cost = "2·(ts + tw·m/s)·(log(p + 1) − 2 + s)",
    .exact_if = MV_FULL_BINARY_TREE | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
