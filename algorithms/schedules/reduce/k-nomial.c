/* K-nomial tree reduce: a parent receives from k − 1 children in each step.
 * With 9 ranks and k = 3, the steps are {1→0, 2→0, 4→3, 5→3, 7→6, 8→6} {3→0, 6→0}.
 *
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      s·(ts + tw·m/s)·(k − 1)·log p/log k, if p is a power of k and the segments are equally
 *            long.
 * Good for:  short vectors, where a rank can receive several messages at little cost.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_reduce(plan, mv_rotating(mv_everyone(plan)), &mv_knomial_tree, plan->scenario->arity,
                   mv_vector(plan, MV_INPUT), mv_result_or_scratch(plan));
}

static const MvPhaseWords collecting_phase = {
    N_("Reduce"),
    {
        {N_("The segments follow each other up the tree, one step apart, and each receiver "
            "combines them with its own values."),
         MV_IF_SEGMENTED},
        {N_("Each receiver combines the partial results of up to k − 1 children with its own, "
            "where k is the radix.")},
    },
};

const MvAlgorithm mv_reduce_k_nomial = {
    .collective = MV_REDUCE,
    .name = "k-nomial",
    .title = N_("K-nomial tree"),
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(RADIX) | MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .description =
        N_("Like the binomial tree, but in each step a rank receives from k − 1 others."),
    .good_for = N_("Short vectors, where a rank can receive several messages at little cost."),
    .phases = {&collecting_phase},
    .code = "|for each segment of the vector:\n"
            "1|  receive a partial result from each of my children\n"
            "1+|  combine them with my own\n"
            "1|  unless I am the root: send that to my parent",
    .cost = "s·(ts + tw·m/s)·(k − 1)·log p/log k",
    .exact_if = MV_POWER_OF_RADIX | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
