/* In-order binary tree reduce: each subtree is a run of ranks that ends in its top, so the operands
 * stay in order. The last rank forms the result, and forwards it.
 * With 3 ranks, the steps are {0→2, 1→2} {2→0}.
 *
 * Phases:    reduce, forward.
 * Works for: any number of ranks, and any operation.
 * Cost:      2·(ts + tw·m/s)·(log(p + 1) − 2 + s) + ts + tw·m, as an estimate.
 * Good for:  long vectors in segments, when the operation is not commutative.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int last = plan->n_ranks - 1;
    int root = plan->scenario->root;
    MvRange partial =
        root == last ? mv_result_or_scratch(plan) : mv_scratch(plan, plan->scenario->count);

    mv_draw_from(plan, last);
    mv_tree_reduce(plan, mv_mirrored(plan), &mv_ordered_binary_tree, 2, mv_vector(plan, MV_INPUT),
                   partial);
    mv_forward(plan, last, partial, root, mv_vector(plan, MV_RESULT));
}

static const MvPhaseWords forwarding_phase = {
    N_("Forward"),
    {
        {N_("The result has formed on the last rank, which forwards it to the root.")},
    },
};

const MvAlgorithm mv_reduce_in_order_binary = {
    .collective = MV_REDUCE,
    .name = "in-order-binary",
    .title = N_("In-order binary tree"),
    .open_mpi = "in-order_binary",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(SEGMENT),
    .description =
        N_("A binary tree in which every subtree is a run of consecutive ranks, so the operands "
           "stay in order. The result forms on the last rank, which forwards it to the root."),
    .good_for = N_("Long vectors in segments, when the operation is not commutative."),
    .phases = {&mv_phase_binary_reduce, &forwarding_phase},
    .code = "|for each segment of the vector:\n"
            "1|  receive a partial result from each of my children\n"
            "1+|  combine them with my own\n"
            "1|  unless I am the root: send that to my parent\n"
            "2|the last rank forwards the result to the root",
    .cost = "2·(ts + tw·m/s)·(log(p + 1) − 2 + s) + ts + tw·m",
    .exact_if = MV_ESTIMATE,
    .plan = schedule,
};
