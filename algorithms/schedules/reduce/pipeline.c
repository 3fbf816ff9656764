/* Pipeline reduce: s segments follow each other up one chain, and every rank combines them.
 * With 3 ranks and 2 segments, the steps are {2→1} {2→1, 1→0} {1→0}.
 *
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      (ts + tw·m/s)·(p − 2 + s), if the segments are equally long.
 * Good for:  very long vectors. With many segments, the time hardly depends on the ranks.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_reduce(plan, mv_rotating(mv_everyone(plan)), &mv_chains, 1, mv_vector(plan, MV_INPUT),
                   mv_result_or_scratch(plan));
}

static const MvPhaseWords flowing_phase = {
    N_("Reduce"),
    {
        {N_("The last rank of the chain sends its first segment to rank {to}, which combines it "
            "with its own."),
         MV_IF_FIRST | MV_IF_SEGMENTED},
        {N_("The last segment reaches the root, which combines it with its own."),
         MV_IF_LAST | MV_IF_SEGMENTED},
        {N_("The segments move one rank towards the root, and each receiver combines them with its "
            "own values."),
         MV_IF_SEGMENTED},
        {N_("Rank {from} passes its partial result to rank {to}, which combines it with its own.")},
    },
};

const MvAlgorithm mv_reduce_pipeline = {
    .collective = MV_REDUCE,
    .name = "pipeline",
    .title = N_("Pipeline"),
    .open_mpi = "pipeline",
    .topology = MV_RING,
    .choices = MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .showcase = MV_SHOW_SEGMENTS,
    .description = N_("Each rank combines what its successor sends with its own values and passes "
                      "that on. Cut into s segments, the vector keeps every link busy at once."),
    .good_for = N_("Very long vectors. With many segments, the time hardly depends on the ranks."),
    .phases = {&flowing_phase},
    .code = "|for each segment of the vector:\n"
            "1|  receive a partial result from each of my children\n"
            "1+|  combine them with my own\n"
            "1|  unless I am the root: send that to my parent",
    .cost = "(ts + tw·m/s)·(p − 2 + s)",
    .exact_if = MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
