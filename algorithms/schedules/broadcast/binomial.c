/* Nearest-first binomial tree broadcast, as in Open MPI: the distance doubles in each step.
 * With 8 ranks, the steps are {0→1} {0→2, 1→3} {0→4, 1→5, 2→6, 3→7}.
 *
 * Works for: any number of ranks.
 * Cost:      s·(ts + tw·m/s)·log p, if p is a power of two and the segments are equally long.
 * Good for:  short messages on a network where all ranks are equally far apart.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_broadcast(plan, mv_rotating(mv_everyone(plan)), &mv_rising_binomial_tree, 2,
                      mv_vector(plan, MV_RESULT));
}

const MvAlgorithm mv_broadcast_binomial = {
    .collective = MV_BROADCAST,
    .name = "binomial",
    .title = N_("Nearest-first binomial tree"),
    .open_mpi = "binomial",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(SEGMENT),
    .description =
        N_("Every rank that has the data sends it 1, then 2, then 4 ranks further on, so the "
           "copies double, starting with the nearest. Segments follow each other a step apart."),
    .good_for = N_("Short messages on a network where all ranks are equally far apart."),
    .phases = {&mv_phase_rotated_broadcast},
    .code = "|for distance = 1, 2, 4, … below p:\n"
            "1|  if I have the data: send it that far on\n"
            "1|  else if the rank that far back has it: receive it",
    .cost = "s·(ts + tw·m/s)·log p",
    .exact_if = MV_POWER_OF_TWO | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
