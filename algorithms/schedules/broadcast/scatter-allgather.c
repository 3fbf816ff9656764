/* Scatter-allgather broadcast: the root scatters p pieces, and recursive doubling collects them on
 * every rank. Ranks and pieces are counted from the root.
 * With 4 ranks, the steps are {0→2} {0→1, 2→3} {0↔1, 2↔3} {0↔2, 1↔3}.
 *
 * Phases:    scatter, allgather.
 * Works for: any number of ranks.
 * Cost:      2·ts·log p + 2·tw·m·(p − 1)/p, if p is a power of two and p divides m.
 * Good for:  long messages on a power of two of ranks: each rank sends the data at most twice.
 */
#include "algorithms/parts/phases.h"
#include "algorithms/parts/trees.h"
#include "base/i18n.h"

/* The rounds depend on the bits of p, so they are counted first, with `round` 0. */
typedef struct {
    MvPlanner *plan;
    MvGroup group;
    MvPieces pieces;
    int label;
    int round;
    int n_rounds;
    int n_sends;
} Doubling;

/* The pieces of the `width` labels from `first`, as far as they exist. */
static MvRange subcube(const Doubling *doubling, int first, int width)
{
    int n_left = doubling->pieces.n - first;

    return mv_pieces(&doubling->pieces, first, width < n_left ? width : n_left);
}

static void move(Doubling *doubling, bool sending, int peer, MvRange range)
{
    doubling->n_sends += sending;
    if (doubling->n_rounds == doubling->round)
        (sending ? mv_send : mv_receive)(
            doubling->plan, mv_member_labelled(doubling->plan, &doubling->group, peer), range);
}

/* The last subcube is short, so only `n_served` ranks of the one below it had a partner. They hand
 * its pieces on by recursive halving. */
static void serve_the_rest(Doubling *doubling, int width)
{
    int last = (doubling->pieces.n - 1) & -width;
    int n_served = doubling->pieces.n - last;
    int place = doubling->label - (last - width);

    for (int half = width / 2; (last & width) != 0 && half > 0 && 2 * half > n_served; half /= 2) {
        int lower = place % half;

        doubling->n_rounds++;
        if (place >= 0 && place < width && lower < n_served && lower + half >= n_served)
            move(doubling, (place & half) == 0, doubling->label ^ half,
                 subcube(doubling, last, width));
    }
}

static void double_pieces(Doubling *doubling)
{
    for (int width = 1; width < doubling->pieces.n; width *= 2) {
        int peer = doubling->label ^ width;

        doubling->n_rounds++;
        if (peer < doubling->pieces.n) {
            move(doubling, true, peer, subcube(doubling, doubling->label & -width, width));
            move(doubling, false, peer, subcube(doubling, peer & -width, width));
        }
        serve_the_rest(doubling, width);
    }
}

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    int label = mv_wrap(plan->rank - plan->scenario->root, p);
    MvGroup everyone = mv_rotating(mv_everyone(plan));
    MvPieces pieces = mv_full_shares(mv_vector(plan, MV_RESULT), p);

    mv_binomial_scatter_in_place(plan, everyone, pieces);

    Doubling doubling = {.plan = plan, .group = everyone, .pieces = pieces, .label = label};
    double_pieces(&doubling);
    doubling = (Doubling){
        plan, everyone, pieces, label, mv_phase(plan, doubling.n_rounds, doubling.n_sends), 0, 0};
    if (doubling.round > 0)
        double_pieces(&doubling);
}

static const MvPhaseWords collecting_phase = {
    N_("Allgather"),
    {
        {N_("Each rank swaps its share of the pieces with a partner, so each share grows to "
            "{subcube} pieces."),
         MV_IF_FULL_CUBE},
        {N_("Pairs of ranks swap the shares of the pieces that they have collected so far."),
         MV_IF_SWAPPED},
        {N_("Ranks that had no partner in the last swap now get the pieces that they missed.")},
    },
};

const MvAlgorithm mv_broadcast_scatter_allgather = {
    .collective = MV_BROADCAST,
    .name = "scatter-allgather",
    .title = N_("Scatter-allgather"),
    .open_mpi = "scatter_allgather",
    .topology = MV_HYPERCUBE,
    .showcase = MV_SHOW_PIECES,
    .description =
        N_("The root scatters the data in p pieces, and an allgather by recursive doubling puts "
           "them together on every rank. No rank sends much more than the data twice."),
    .good_for =
        N_("Long messages on a power of two of ranks: each rank sends the data at most twice."),
    .phases = {&mv_phase_scatter_pieces, &collecting_phase},
    .code = "1|scatter the data in p pieces, down a binomial tree\n"
            "|for d from 0 to log p − 1:\n"
            "2|  swap all my pieces with my neighbour across dimension d\n"
            "2|  pass what came on to ranks that have no such neighbour",
    .cost = "2·ts·log p + 2·tw·m·(p − 1)/p",
    .exact_if = MV_POWER_OF_TWO | MV_EQUAL_PIECES,
    .plan = schedule,
};
