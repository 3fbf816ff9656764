/* Chain reduce: partial results flow up k chains to the root, a segment at a time.
 * With 5 ranks and k = 2, a segment takes the steps {2→1, 4→3} {1→0, 3→0}.
 *
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      (ts + tw·m/s)·(k·s + (p − 1)/k − 1), if the chains are equally long and the segments
 *            are equally long.
 * Good for:  long vectors on many ranks, where a single pipeline takes too long to fill.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    mv_tree_reduce(plan, mv_rotating(mv_everyone(plan)), &mv_chains, plan->scenario->arity,
                   mv_vector(plan, MV_INPUT), mv_result_or_scratch(plan));
}

static const MvPhaseWords flowing_phase = {
    N_("Reduce"),
    {
        {N_("The segments move one rank up the chains, and each receiver combines them with its "
            "own values."),
         MV_IF_SEGMENTED},
        {N_("Partial results move one rank up the chains, and each receiver combines them with its "
            "own.")},
    },
};

const MvAlgorithm mv_reduce_chain = {
    .collective = MV_REDUCE,
    .name = "chain",
    .title = N_("Chain"),
    .open_mpi = "chain",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .choices = MV_TAKES(FANOUT) | MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .showcase = MV_SHOW_SEGMENTS,
    .description = N_("Partial results flow up k chains, a segment at a time, and the root "
                      "combines what they bring."),
    .good_for = N_("Long vectors on many ranks, where a single pipeline takes too long to fill."),
    .phases = {&flowing_phase},
    .code = "|for each segment of the vector:\n"
            "1|  receive a partial result from each of my children\n"
            "1+|  combine them with my own\n"
            "1|  unless I am the root: send that to my parent",
    .cost = "(ts + tw·m/s)·(k·s + (p − 1)/k − 1)",
    .exact_if = MV_EQUAL_CHAINS | MV_EQUAL_SEGMENTS,
    .plan = schedule,
};
