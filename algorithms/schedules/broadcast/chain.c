/* Chain broadcast: k pipelines hang from the root. Each is shorter than a single pipeline, but the
 * root must feed them all.
 * With 5 ranks and k = 2, a segment takes the steps {0→1, 0→3} {1→2, 3→4}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m/s)·(k·s + (p − 1)/k − 1), if the chains are equally long and the segments
 *            are equally long.
 * Good for:  long messages on many ranks, where a single pipeline takes too long to fill.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_chains, plan->scenario->arity,
                      mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords flowing_phase = {
    N_("Broadcast"),
    {
        {N_("The root sends the first segment to the head of each chain."),
         MV_IF_FIRST | MV_IF_SEGMENTED},
        {N_("The segments move one rank down the chains, each right behind the one before."),
         MV_IF_SEGMENTED},
        {N_("The root sends the data to the head of each chain."), MV_IF_FIRST},
        {N_("The data moves one rank down the chains, so that {reached} ranks have it.")},
    },
};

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
    .good_for = N_("Long messages on many ranks, where a single pipeline takes too long to fill."),
    .phases = {&flowing_phase},
    .code = "|for each segment of the data:\n"
            "1|  unless I am the root: receive it from my parent\n"
            "1|  send it to each of my children",
    .cost = "(ts + tw·m/s)·(k·s + (p − 1)/k − 1)",
    .exact_if = MV_EQUAL_CHAINS | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
