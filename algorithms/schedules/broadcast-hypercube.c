/* Hypercube broadcast: every rank that has the data passes it across one dimension a round,
 * the highest first. With 8 ranks: {0→4} {0→2, 4→6} {0→1, 2→3, 4→5, 6→7}.
 *
 * Works for: any p >= 1 ranks and any root, with m elements.
 * Cost:      (ts + tw * m) * log p, with the logarithm rounded up at worst.
 * Good for:  short messages. A long one is sent whole in every round.
 */
#include "binomial.h"
#include "i18n.h"

static void plan(const MvScenario *scenario, int rank, int round, MvRound *out)
{
    MvTreeEdges edges = mv_binomial_down(mv_scenario_tree(scenario), rank, round);
    MvRange data = mv_block(scenario, MV_RESULT, 0);

    if (edges.parent_rank >= 0)
        mv_round_receive(out, edges.parent_rank, data);
    if (edges.child_rank >= 0)
        mv_round_send(out, edges.child_rank, data);
}

const MvAlgorithm mv_broadcast_hypercube = {
    .collective = MV_BROADCAST,
    .name = "hypercube",
    .topology = "hypercube",
    .description = N_("In each step, every rank that has the value sends it across one dimension "
                      "of the cube, the highest first, so the number of copies doubles."),
    .cost = "(ts + tw·m)·log p",
    .count_rounds = mv_binomial_rounds,
    .count_messages = mv_binomial_messages,
    .plan = plan,
    .next_round = mv_binomial_next_round_down,
};
