/* One chain. With many segments the time nears tw * m, whatever the number of ranks. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_chains, 1,
                      mv_vector(plan, MV_RESULT));
}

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
    .code = "|for each segment of the data:\n"
            "1|  unless I am the root: receive it from my parent\n"
            "1|  send it to each of my children",
    .cost = "(ts + tw·m/s)·(p − 2 + s)",
    .exact_if = MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
