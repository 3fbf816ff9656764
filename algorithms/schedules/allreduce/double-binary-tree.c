/* Double binary tree allreduce, as in NCCL: two trees each reduce and broadcast half of the vector.
 * The first tree's leaves are the odd ranks. The second is its mirror image or, on an odd number of
 * ranks, is moved up by one, so that those become its inner ranks.
 * With 4 ranks, one half goes up by {1→2, 3→2} {2→0}, and the other by {2→1, 0→1} {1→3}.
 *
 * Phases:    reduce, broadcast.
 * Works for: any number of ranks, and a commutative operation.
 * Cost:      4·(ts + tw·m/(2·⌈s/2⌉))·(⌈log p⌉ + ⌈s/2⌉ − 1), as an estimate.
 * Good for:  very many ranks, where a ring takes too many steps and one tree leaves links idle.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    MvGroup trees[2] = {
        mv_everyone(plan),
        plan->n_ranks % 2 == 0 ? mv_mirrored(plan)
                               : mv_rotating(mv_everyone_from(plan, 1 % plan->n_ranks)),
    };
    MvPieces inputs = mv_shares(mv_vector(plan, MV_INPUT), 2);
    MvPieces results = mv_shares(mv_vector(plan, MV_RESULT), 2);

    /* The first half is the longer, so it comes last. */
    MvPlanner fork = *plan;
    for (int half = 1; half >= 0; half--) {
        mv_meanwhile(plan, &fork);
        mv_tree_reduce(plan, trees[half], &mv_odd_leaves_tree, 2, mv_piece(&inputs, half),
                       mv_piece(&results, half));
    }
    fork = *plan;
    for (int half = 1; half >= 0; half--) {
        mv_meanwhile(plan, &fork);
        mv_tree_broadcast(plan, trees[half], &mv_odd_leaves_tree, 2, mv_piece(&results, half));
    }
}

static const MvPhaseWords climbing_phase = {
    N_("Reduce"),
    {
        {N_("Segments move up the two trees, and each parent combines them with its own values."),
         MV_IF_SEGMENTED},
        {N_("In both trees at once, partial results go one level up, and each parent combines them "
            "with its own.")},
    },
};

static const MvPhaseWords descending_phase = {
    N_("Broadcast"),
    {
        {N_("The finished segments follow each other down the two trees."), MV_IF_SEGMENTED},
        {N_("In both trees at once, the finished halves go one level down.")},
    },
};

const MvAlgorithm mv_allreduce_double_binary_tree = {
    .collective = MV_ALLREDUCE,
    .name = "double-binary-tree",
    .title = N_("Double binary tree"),
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_FIRST_TREE,
    .choices = MV_TAKES(SEGMENT),
    .needs = MV_COMMUTATIVE,
    .showcase = MV_SHOW_HALVES,
    .description =
        N_("Two binary trees each reduce and then broadcast one half of the vector. A leaf of one "
           "tree is an inner rank of the other, so every rank's links work in both directions."),
    .good_for =
        N_("Very many ranks, where a ring takes too many steps and one tree leaves links idle."),
    .phases = {&climbing_phase, &descending_phase},
    .code = "|in both trees at once, each with half of the vector:\n"
            "1|  receive my children's segments, and send mine to my parent\n"
            "1+|  combine them as they come\n"
            "2|  pass the result's segments down the tree",
    .cost = "4·(ts + tw·m/(2·⌈s/2⌉))·(⌈log p⌉ + ⌈s/2⌉ − 1)",
    .exact_if = MV_ESTIMATE | MV_EVEN_COUNT,
    .plan = schedule,
};
