/* The k-nomial broadcast in reverse. */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_reduce(plan, mv_rotating(mv_everyone(plan)), &mv_knomial_tree, plan->scenario->arity,
                   mv_vector(plan, MV_INPUT), mv_result_or_scratch(plan));
}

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
    .code = "|for each segment of the vector:\n"
            "1|  receive a partial result from each of my children\n"
            "1+|  combine them with my own\n"
            "1|  unless I am the root: send that to my parent",
    .cost = "s·(ts + tw·m/s)·(k − 1)·log p/log k",
    .exact_if = MV_POWER_OF_RADIX | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
