/* Binary tree reduce: each rank combines its two children's partial results with its own.
 * With 7 ranks, the steps are {3→1, 5→1, 4→2, 6→2} {1→0, 2→0}.
 *
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      2·(ts + tw·m/s)·(log(p + 1) − 2 + s), if p + 1 is a power of two and the segments are
 *            equally long.
 * Good for:  medium and long vectors in segments, as no rank receives more than two vectors.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_reduce(plan, mv_rotating(mv_everyone(plan)), &mv_binary_tree, 2,
                   mv_vector(plan, MV_INPUT), mv_result_or_scratch(plan));
}

const MvAlgorithm mv_reduce_binary = {
    .collective = MV_REDUCE,
    .name = "binary",
    .title = N_("Binary tree"),
    .open_mpi = "binary",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .description = N_("Each rank combines its two children's partial results with its own, and "
                      "sends that to its parent."),
    .good_for =
        N_("Medium and long vectors in segments, as no rank receives more than two vectors."),
    .phases = {&mv_phase_binary_reduce},
    .code = "|for each segment of the vector:\n"
            "1|  receive a partial result from each of my children\n"
            "1+|  combine them with my own\n"
            "1|  unless I am the root: send that to my parent",
    .cost = "2·(ts + tw·m/s)·(log(p + 1) − 2 + s)",
    .exact_if = MV_FULL_BINARY_TREE | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
