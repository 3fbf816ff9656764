/* Rabenseifner's reduce: recursive halving leaves each rank with one finished piece, and a tree
 * gathers the pieces.
 * With 4 ranks, {0↔1, 2↔3} swap halves and {0↔2, 1↔3} quarters. Then {2→0, 3→1} {1→0} gather.
 *
 * Phases:    pair off, reduce-scatter, hand over, gather.
 * Works for: any number of ranks, and any operation.
 * Cost:      2·ts·log p + 2·tw·m·(p − 1)/p, if p is a power of two and p divides m.
 * Good for:  long vectors, as all ranks share the sending and the combining.
 */
#include "algorithms/parts/halving.h"
#include "algorithms/parts/phases.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int root = plan->scenario->root;
    MvFold fold = mv_fold(plan, 0);
    MvRange partial = mv_result_or_scratch(plan);
    MvHalving halving;

    mv_rabenseifner_reduce_scatter(plan, &fold, &halving, partial);

    bool stands_in = root < 2 * fold.n_pairs && root % 2 == 1;
    int corner = fold.corner;
    int roots_corner = root < 2 * fold.n_pairs ? root / 2 : root - fold.n_pairs;
    if (stands_in) {
        roots_corner = 0;
        if (plan->rank == root)
            mv_halving_init_even(&halving, &fold, 0, partial.count);
        if (plan->rank == root || plan->rank == 0)
            corner = plan->rank == root ? 0 : -1;
    }

    MvRange piece = mv_window(&halving, partial, fold.n_dimensions);
    mv_forward(plan, stands_in ? 0 : root, piece, root, piece);

    /* A corner leaves in the highest dimension in which it differs from the root's. */
    int last_step = mv_cube_dimensions((corner ^ roots_corner) + 1) - 1;
    int step = fold.n_dimensions -
               mv_phase(plan, fold.n_dimensions, corner >= 0 && corner != roots_corner);
    if (corner < 0 || step == fold.n_dimensions || step < last_step)
        return;

    int peer = stands_in && halving.peers[step] == 0 ? root : halving.peers[step];
    if (step == last_step)
        mv_send(plan, peer, mv_window(&halving, partial, step + 1));
    else
        mv_receive(plan, peer, mv_other_half(&halving, partial, step));
}

static const MvPhaseWords taking_over_phase = {
    N_("Hand over"),
    {
        {N_("The root sat out, so it takes over the finished piece of rank {from}.")},
    },
};

static const MvPhaseWords gathering_phase = {
    N_("Gather"),
    {
        {N_("Half of the remaining ranks send all their finished pieces to the rank that is {away} "
            "away."),
         MV_IF_FULL_CUBE},
        {N_("Half of the remaining ranks send all their finished pieces to a partner, on the way "
            "to the root.")},
    },
};

const MvAlgorithm mv_reduce_rabenseifner = {
    .collective = MV_REDUCE,
    .name = "rabenseifner",
    .title = N_("Rabenseifner"),
    .open_mpi = "rabenseifner",
    .topology = MV_HYPERCUBE,
    .showcase = MV_SHOW_CUBE_PIECES,
    .description =
        N_("A reduce-scatter by recursive halving leaves each rank with the result for one piece "
           "of the vector, and a binomial tree gathers the pieces on the root."),
    .good_for = N_("Long vectors, as all ranks share the sending and the combining."),
    .phases = {&mv_phase_pair_off_in_halves, &mv_phase_halving, &taking_over_phase,
               &gathering_phase},
    .code = "1|if p is no power of two: pair the first ranks off\n"
            "|for d from 0 to log p − 1:\n"
            "2|  swap half of my window with my neighbour across dimension d\n"
            "2+|  combine the half that I keep\n"
            "3|if the root sat out: it takes over from rank 0\n"
            "4|gather the pieces on the root, highest dimension first",
    .cost = "2·ts·log p + 2·tw·m·(p − 1)/p",
    .exact_if = MV_POWER_OF_TWO | MV_EQUAL_PIECES,
    .plan = schedule,
};
