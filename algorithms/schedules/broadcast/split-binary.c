/* Split binary tree broadcast: each subtree gets one half of the data, and twins swap halves.
 * Counted from the root, odd ranks form the left subtree and even ones the right.
 * With 5 ranks, the steps are {0→1, 0→2} {1→3, 2→4} {1↔2, 3↔4}.
 *
 * Phases:    split, down the subtrees, swap halves.
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m/2)·(2·log(p + 1) − 1), if p + 1 is a power of two and m is even.
 * Good for:  medium and long messages: each edge of the tree carries only half of the data.
 */
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    int root = plan->scenario->root;
    int label = mv_wrap(plan->rank - root, p);
    int side = 1 - label % 2;
    MvPieces halves = mv_shares(mv_vector(plan, MV_RESULT), 2);
    int n_sides = p > 2 ? 2 : p - 1;

    if (mv_phase(plan, p > 1, label == 0 ? n_sides : 0) > 0) {
        for (int i = 0; label == 0 && i < n_sides; i++)
            mv_send(plan, (root + 1 + i) % p, mv_piece(&halves, i));
        if (label == 1 || label == 2)
            mv_receive(plan, root, mv_piece(&halves, side));
    }

    MvGroup subtree =
        mv_group(label > 0 ? (p - side) / 2 : 1, (label - 1) / 2, 0, (root + 1 + side) % p, 2);
    subtree.largest = p > 1 ? p / 2 : 1;
    mv_tree_broadcast(plan, mv_only_if(label > 0, subtree), &mv_binary_tree, 2,
                      mv_piece(&halves, side));

    /* With an even number of ranks, the last has the root for a twin. */
    int twin = mv_wrap(root + (side == 0 ? label + 1 : label - 1), p);
    bool sends = label > 0 ? twin != root : p % 2 == 0;
    if (mv_phase(plan, p > 1, sends) == 0)
        return;
    if (sends)
        mv_send(plan, twin, mv_piece(&halves, side));
    if (label > 0)
        mv_receive(plan, twin, mv_piece(&halves, 1 - side));
}

static const MvPhaseWords splitting_phase = {
    N_("Split"),
    {
        {N_("The root cuts the data in two, and sends each of its children a different half.")},
    },
};

static const MvPhaseWords descending_phase = {
    N_("Down the subtrees"),
    {
        {N_("The data goes one level down, and each subtree passes on only its own half.")},
    },
};

static const MvPhaseWords swapping_phase = {
    N_("Swap halves"),
    {
        {N_("Each rank but the root swaps halves with its twin in the other subtree."),
         MV_IF_SWAPPED},
        {N_("The one rank that has no twin gets its missing half from the root, and any twins swap "
            "halves.")},
    },
};

const MvAlgorithm mv_broadcast_split_binary = {
    .collective = MV_BROADCAST,
    .name = "split-binary",
    .title = N_("Split binary tree"),
    .open_mpi = "split_binary_tree",
    .topology = MV_FULLY_CONNECTED,
    .drawing = MV_DRAW_OWN_TREE,
    .showcase = MV_SHOW_HALVES,
    .description =
        N_("The root sends one half of the data down its left subtree and the other down its "
           "right. Then each rank swaps halves with its twin in the other subtree."),
    .good_for =
        N_("Medium and long messages: each edge of the tree carries only half of the data."),
    .phases = {&splitting_phase, &descending_phase, &swapping_phase},
    .code = "1|if I am the root: send a half to each child\n"
            "2|pass my half down my subtree\n"
            "3|swap halves with my twin, or ask the root if I have none",
    .cost = "(ts + tw·m/2)·(2·log(p + 1) − 1)",
    .exact_if = MV_FULL_BINARY_TREE | MV_EVEN_COUNT,
    .plan = schedule,
};
