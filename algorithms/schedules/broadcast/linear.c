/* Linear broadcast: the root sends the data to each other rank in turn.
 * With 4 ranks, the steps are {0→1} {0→2} {0→3}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·(p − 1)
 * Good for:  very few ranks. It is the baseline that the trees improve on.
 */
#include "algorithms/parts/linear.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_linear_from_root(plan, NULL, mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords sending_phase = {
    N_("Broadcast"),
    {
        {N_("The root sends the data to rank {to}, and no other rank helps it.")},
    },
};

const MvAlgorithm mv_broadcast_linear = {
    .collective = MV_BROADCAST,
    .name = "linear",
    .title = N_("Linear"),
    .open_mpi = "basic_linear",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .description = N_("The root sends the data to each other rank in turn, while the ranks that "
                      "have it stand idle."),
    .good_for = N_("Very few ranks. It is the baseline that the trees improve on."),
    .phases = {&sending_phase},
    .code = "|if I am the root:\n"
            "1|  for each other rank: send the data to it\n"
            "1|else: receive the data from the root",
    .cost = "(ts + tw·m)·(p − 1)",
    .plan = schedule,
};
