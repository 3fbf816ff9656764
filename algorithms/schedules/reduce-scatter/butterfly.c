/* Butterfly reduce-scatter, after Träff (2005): recursive halving with the near partner first. That
 * keeps the operands in order, but a corner ends with the blocks of the corner whose bits are its
 * own reversed.
 * With 4 ranks, {0↔1, 2↔3} swap 2 blocks, and {0↔2, 1↔3} swap 1.
 *
 * Phases:    pair off, swap and combine, send home.
 * Works for: any number of ranks, and any operation.
 * Cost:      ts·log p + tw·m·(p − 1), if p is a power of two.
 * Good for:  short blocks, when the operation is not commutative.
 */
#include "algorithms/parts/halving.h"
#include "algorithms/parts/phases.h"
#include "base/i18n.h"

static int reversed(int corner, int n_bits)
{
    int mirror = 0;

    for (int bit = 0; bit < n_bits; bit++)
        mirror = mirror << 1 | (corner >> bit & 1);
    return mirror;
}

static void send_home(MvPlanner *plan, const MvFold *fold, const MvPieces *partials)
{
    int mirror = reversed(fold->corner >= 0 ? fold->corner : plan->rank / 2, fold->n_dimensions);
    int holder = mv_fold_rank(fold, mirror);
    int first = mv_fold_first_rank(fold, mirror);
    int end = fold->corner >= 0 ? mv_fold_first_rank(fold, mirror + 1) : first;

    if (holder == plan->rank)
        mv_then_copy(plan, mv_vector(plan, MV_RESULT), mv_piece(partials, plan->rank));
    if (mv_phase(plan, 1, end - first - (holder == plan->rank)) == 0)
        return;
    for (int rank = first; rank < end; rank++)
        if (rank != plan->rank)
            mv_send(plan, rank, mv_piece(partials, rank));
    if (holder != plan->rank)
        mv_receive(plan, holder, mv_vector(plan, MV_RESULT));
}

static void schedule(MvPlanner *plan)
{
    MvFold fold = mv_fold(plan, 1);
    MvPieces inputs = mv_blocks(plan, MV_INPUT);
    MvPieces partials = mv_pieces_in(inputs, mv_scratch(plan, inputs.whole.count));
    MvRange landing = mv_scratch(plan, inputs.whole.count);
    MvRange mine = mv_fold_in(plan, &fold, inputs.whole, partials.whole, landing);
    bool is_cube = fold.n_pairs == 0;
    MvHalving halving;

    /* In a full cube all blocks are alike, so reversing their order first saves the last step. */
    if (is_cube && mv_between_phases(plan) && !plan->out->skips_work)
        for (int rank = 0; rank < plan->n_ranks; rank++)
            mv_copy(plan, mv_piece(&partials, reversed(rank, fold.n_dimensions)),
                    mv_piece(&inputs, rank));
    mv_halving_init_blocks(&halving, &inputs, &fold, false);
    mv_halving_reduce(plan, &halving, is_cube ? partials.whole : mine, partials.whole, landing);
    if (is_cube)
        mv_then_copy(plan, mv_vector(plan, MV_RESULT),
                     mv_window(&halving, partials.whole, fold.n_dimensions));
    else
        send_home(plan, &fold, &partials);
}

static const MvPhaseWords halving_phase = {
    N_("Swap and combine"),
    {
        {N_("Each rank swaps half of its remaining blocks with the rank that is {away} away, and "
            "combines the half that it keeps."),
         MV_IF_FULL_CUBE},
        {N_("Each remaining rank divides its blocks with a new partner, and combines those that it "
            "keeps.")},
    },
};

static const MvPhaseWords going_home_phase = {
    N_("Send home"),
    {
        {N_("The finished blocks that lie on another rank go to their owners.")},
    },
};

const MvAlgorithm mv_reduce_scatter_butterfly = {
    .collective = MV_REDUCE_SCATTER,
    .name = "butterfly",
    .title = N_("Butterfly"),
    .open_mpi = "butterfly",
    .topology = MV_FULLY_CONNECTED,
    .description =
        N_("Recursive halving from the lowest dimension keeps the operands in order, but leaves "
           "each block on the rank whose bits are its owner's reversed. So the blocks are "
           "reordered first or, if p is no power of two, sent home in a last step."),
    .good_for = N_("Short blocks, when the operation is not commutative."),
    .phases = {&mv_phase_pair_off, &halving_phase, &going_home_phase},
    .code = "1|if p is no power of two: pair the first ranks off\n"
            "|else: put my blocks in bit-reversed order\n"
            "|for d from 0 to log p − 1:\n"
            "2|  swap half of my blocks with my neighbour across dimension d\n"
            "2+|  combine the half that I keep\n"
            "3|if ranks paired off: send the finished blocks to their owners",
    .cost = "ts·log p + tw·m·(p − 1)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
