/* The ring's broadcast in reverse. */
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
    .code = "|for distance = 1, 2, …, p/2:\n"
            "1|  if it is my turn: send my partial result that far back, and stop\n"
            "1|  else: receive that of the rank that far on,\n"
            "1+|        and combine it with mine",
    .cost = "(ts + tw·m)·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
