/* Reduce on a ring: partial results go back over distances of 1, 2, 4 and so on.
 * With 4 ranks, the steps are {1→0, 3→2} {2→0}.
 *
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      (ts + tw·m)·log p, if p is a power of two.
 * Good for:  short vectors on a ring: log p steps, and no two messages share a link.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_binomial_reduce(plan, mv_rotating(mv_everyone(plan)), mv_vector(plan, MV_INPUT),
                       mv_result_or_scratch(plan));
}

const MvAlgorithm mv_reduce_ring = {
    .collective = MV_REDUCE,
    .name = "ring",
    .title = N_("Ring"),
    .topology = MV_RING,
    .needs = MV_COMMUTATIVE,
    .description = N_("Partial results travel back round the ring over distances of 1, 2, 4 and so "
                      "on, and half of the ranks drop out in each step."),
    .good_for = N_("Short vectors on a ring: log p steps, and no two messages share a link."),
    .phases = {&mv_phase_rotated_reduce},
    .code = "|for distance = 1, 2, …, p/2:\n"
            "1|  if it is my turn: send my partial result that far back, and stop\n"
            "1|  else: receive that of the rank that far on,\n"
            "1+|        and combine it with mine",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
