/* Pipeline broadcast: the data is cut into s segments, which follow each other down one chain.
 * With 3 ranks and 2 segments, the steps are {0→1} {0→1, 1→2} {1→2}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m/s)·(p − 2 + s), if the segments are equally long.
 * Good for:  very long messages. With many segments, the time hardly depends on the ranks.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_chains, 1,
                      mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords flowing_phase = {
    N_("Broadcast"),
    {
        {N_("The root sends the first segment to the next rank."), MV_IF_FIRST | MV_IF_SEGMENTED},
        {N_("The last segment reaches the last rank of the chain."), MV_IF_LAST | MV_IF_SEGMENTED},
        {N_("The segments move one rank on, each right behind the one before."), MV_IF_SEGMENTED},
        {N_("Rank {from} passes all the data to rank {to}, and no other rank sends.")},
    },
};

const MvAlgorithm mv_broadcast_pipeline = {
    .collective = MV_BROADCAST,
    .name = "pipeline",
    .title = N_("Pipeline"),
    .open_mpi = "pipeline",
    .topology = MV_RING,
    .choices = MV_TAKES(SEGMENT),
    .showcase = MV_SHOW_SEGMENTS,
    .description = N_("The data passes from each rank to the next. Cut into s segments, it keeps "
                      "every link busy at once; set a segment size to see that."),
    .good_for = N_("Very long messages. With many segments, the time hardly depends on the ranks."),
    .phases = {&flowing_phase},
    .code = "|for each segment of the data:\n"
            "1|  unless I am the root: receive it from my parent\n"
            "1|  send it to each of my children",
    .cost = "(ts + tw·m/s)·(p − 2 + s)",
    .exact_if = MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
