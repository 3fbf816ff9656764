/* Rotated binomial tree reduce, as in Open MPI: the ranks are always counted from the root.
 * With 4 ranks and root 1, the steps are {2→1, 0→3} {3→1}.
 *
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      s·(ts + tw·m/s)·log p, if p is a power of two and the segments are equally long.
 * Good for:  short vectors on a network where all ranks are equally far apart.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_reduce(plan, mv_rotating(mv_everyone(plan)), mv_vector(plan, MV_INPUT),
                       mv_result_or_scratch(plan));
}

const MvAlgorithm mv_reduce_binomial = {
    .collective = MV_REDUCE,
    .name = "binomial",
    .title = N_("Rotated binomial tree"),
    .open_mpi = "binomial",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .description = N_("Counting ranks from the root, each combines its subtree's values and sends "
                      "one partial result to its parent."),
    .good_for = N_("Short vectors on a network where all ranks are equally far apart."),
    .phases = {&mv_phase_rotated_reduce},
    .code = "|for distance = 1, 2, …, p/2:\n"
            "1|  if it is my turn: send my partial result that far back, and stop\n"
            "1|  else: receive that of the rank that far on,\n"
            "1+|        and combine it with mine",
    .cost = "s·(ts + tw·m/s)·log p",
    .exact_if = MV_POWER_OF_TWO | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
