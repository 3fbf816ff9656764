/* Neighbour exchange allgather, after Chen and others (2005): ranks swap with their two neighbours
 * in turn.
 * With 4 ranks, {0↔1, 2↔3} swap 1 block, and {1↔2, 3↔0} swap 2.
 *
 * Works for: an even number of ranks.
 * Cost:      ts·p/2 + tw·m·(p − 1)
 * Good for:  long blocks on an even number of ranks: neighbours only, in about half the ring's
 *            steps.
 */
#include "algorithms/cube.h"
#include "algorithms/parts/pieces.h"
#include "base/i18n.h"

/* The pairs come from further and further away, on alternate sides. */
static MvRange pair_received(const MvPlanner *plan, const MvPieces *blocks, int side, int round)
{
    int distance = (round + 1) / 2 * (round % 2 == 0 ? side : -side);

    return mv_pieces(blocks, 2 * mv_wrap(plan->rank / 2 + distance, plan->n_ranks / 2), 2);
}

static void schedule(MvPlanner *plan)
{
    MvPieces blocks = mv_blocks(plan, MV_RESULT);
    int p = plan->n_ranks;
    int side = plan->rank % 2 == 0 ? 1 : -1;

    mv_then_copy(plan, mv_piece(&blocks, plan->rank), mv_own_block(plan, MV_INPUT));
    if (mv_phase(plan, p > 1, p > 1) > 0)
        mv_exchange(plan, plan->rank + side, mv_piece(&blocks, plan->rank),
                    mv_piece(&blocks, plan->rank + side));

    int n_rounds = p > 1 ? p / 2 - 1 : 0;
    int round = mv_phase(plan, n_rounds, n_rounds);
    if (round > 0)
        mv_exchange(plan, mv_wrap(plan->rank + (round % 2 == 0 ? side : -side), p),
                    pair_received(plan, &blocks, side, round - 1),
                    pair_received(plan, &blocks, side, round));
}

static const MvPhaseWords pairing_phase = {
    N_("Allgather"),
    {
        {N_("Each even rank swaps blocks with the odd rank after it.")},
    },
};

static const MvPhaseWords alternating_phase = {
    N_("Allgather"),
    {
        {N_("Each rank sends both its blocks to its other neighbour, and gets two back."),
         MV_IF_FIRST},
        {N_("Each rank changes sides again, and swaps the two blocks that it received last.")},
    },
};

const MvAlgorithm mv_allgather_neighbour_exchange = {
    .collective = MV_ALLGATHER,
    .name = "neighbour-exchange",
    .title = N_("Neighbour exchange"),
    .open_mpi = "neighbor",
    .topology = MV_RING,
    .needs = MV_EVEN_RANKS,
    .description = N_("Ranks swap with their left and right neighbours in turn: first their own "
                      "blocks, then always the two that they received last."),
    .good_for = N_(
        "Long blocks on an even number of ranks: neighbours only, in about half the ring's steps."),
    .phases = {&pairing_phase, &alternating_phase},
    .code = "1|swap my block with my first neighbour\n"
            "|repeat p/2 − 1 times, changing sides:\n"
            "2|  swap the two newest blocks with that neighbour",
    .cost = "ts·p/2 + tw·m·(p − 1)",
    .plan = schedule,
};
