/* Counted from the root, odd ranks form the left subtree and even ones the right. */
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
    .code = "1|if I am the root: send a half to each child\n"
            "2|pass my half down my subtree\n"
            "3|swap halves with my twin, or ask the root if I have none",
    .cost = "(ts + tw·m/2)·(2·log(p + 1) − 1)",
    .exact_if = MV_FULL_BINARY_TREE | MV_EVEN_COUNT,
    .plan = schedule,
};
