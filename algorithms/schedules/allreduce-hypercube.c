/* Hypercube allreduce, or recursive doubling: in round k each rank swaps partial results with its
 * neighbour across dimension k - 1, and both combine them.
 *
 * When p is no power of two, the first ranks pair off until a full cube is left. With 6 ranks,
 * 0 and 2 fold into 1 and 3, then 1, 3, 4 and 5 form the cube, then 0 and 2 get the result.
 *
 * Works for: any p >= 1 ranks and any operator, with m elements.
 * Cost:      (ts + tw * m) * log p; with folding, the logarithm rounded down, plus 2.
 * Good for:  short vectors. Every rank sends the whole vector in every round.
 */
#include "cube.h"
#include "i18n.h"
#include "schedule.h"

static int cube_dimensions(const MvScenario *scenario)
{
    return mv_cube_dimensions(scenario->n_ranks / 2 + 1);
}

static int count_pairs(const MvScenario *scenario)
{
    return scenario->n_ranks - (1 << cube_dimensions(scenario));
}

static int count_rounds(const MvScenario *scenario)
{
    return cube_dimensions(scenario) + (count_pairs(scenario) > 0 ? 2 : 0);
}

static uint64_t count_messages(const MvScenario *scenario)
{
    uint64_t dimensions = (uint64_t)cube_dimensions(scenario);

    return (dimensions << dimensions) + 2 * (uint64_t)count_pairs(scenario);
}

static void plan(const MvScenario *scenario, int rank, int round, MvRound *out)
{
    int pairs = count_pairs(scenario);
    int dimension = round - (pairs > 0 ? 2 : 1);
    bool paired = rank < 2 * pairs;
    bool sits_out = paired && rank % 2 == 0;
    MvRange input = mv_block(scenario, MV_INPUT, 0);
    MvRange result = mv_block(scenario, MV_RESULT, 0);
    MvRange incoming = mv_block(scenario, MV_SCRATCH, 0);

    if (round == 0) {
        if (scenario->n_ranks == 1)
            mv_round_copy(out, result, input);
    } else if (dimension < 0) {
        if (sits_out) {
            mv_round_send(out, rank + 1, input);
        } else if (paired) {
            mv_round_receive(out, rank - 1, incoming);
            mv_round_combine(out, result, incoming, input);
        }
    } else if (dimension == cube_dimensions(scenario)) {
        if (sits_out)
            mv_round_receive(out, rank + 1, result);
        else if (paired)
            mv_round_send(out, rank - 1, result);
    } else if (!sits_out) {
        int corner = (paired ? rank / 2 : rank - pairs) ^ (1 << dimension);
        int peer = corner < pairs ? 2 * corner + 1 : corner + pairs;
        MvRange mine = paired || dimension > 0 ? result : input;

        mv_round_send(out, peer, mine);
        mv_round_receive(out, peer, incoming);
        mv_round_combine_with(out, peer, result, mine, incoming);
    }
}

static uint32_t scratch(const MvScenario *scenario, int rank)
{
    return scenario->count;
}

static const char *note(const MvScenario *scenario, int round)
{
    if (count_pairs(scenario) > 0 && round == 1)
        return N_("The number of ranks is not a power of two, so the extra ranks hand their values "
                  "to a neighbour and sit out.");
    if (count_pairs(scenario) > 0 && round == count_rounds(scenario))
        return N_("The ranks that sat out get the result from their neighbours.");
    return NULL;
}

const MvAlgorithm mv_allreduce_hypercube = {
    .collective = MV_ALLREDUCE,
    .name = "hypercube",
    .topology = "hypercube",
    .open_mpi = "recursive_doubling",
    .description = N_("In each step, every rank swaps its partial result with its neighbour across "
                      "one dimension of the cube, the lowest first, and both combine the two."),
    .cost = "(ts + tw·m)·log p",
    .count_rounds = count_rounds,
    .count_messages = count_messages,
    .plan = plan,
    .scratch = scratch,
    .note = note,
};
