/* Swing allreduce, after De Sensi and others (2024), with one port. It halves and doubles, but the
 * partners lie on alternate sides. The steps take the axes of the torus in turn.
 * On a ring of 8 ranks, rank 0 meets ranks 1, 7 and 3, and then the same ranks backwards.
 *
 * Phases:    reduce-scatter, allgather.
 * Works for: a power of two of ranks, and a commutative operation.
 * Cost:      2·ts·log p + 2·tw·m·(p − 1)/p, as an estimate.
 * Good for:  long vectors on a large torus, where its shorter routes share fewer links.
 */
#include "algorithms/parts/halving.h"
#include "base/i18n.h"

static int partner(int place, int level, int size)
{
    int power = level % 2 == 0 ? -(2 << level) : 2 << level; /* (-2)^(level + 1) */
    int distance = (1 - power) / 3;

    return mv_wrap(place % 2 == 0 ? place + distance : place - distance, size);
}

/* Ranks that will meet later must keep the same half. The even ones among them agree in their
 * lowest level + 2 bits, and an odd one goes by its next partner. */
static bool keeps_upper(int place, int level, int size)
{
    if (2 << level == size)
        return place % 2 == 1;
    return ((place % 2 == 0 ? place : partner(place, level + 1, size)) >> (level + 1) & 1) != 0;
}

static void schedule(MvPlanner *plan)
{
    const MvScenario *scenario = plan->scenario;
    MvGrid grid = scenario->topology == MV_RING       ? (MvGrid){{plan->n_ranks, 1, 1}}
                  : scenario->topology == MV_TORUS_3D ? scenario->grid_3d
                                                      : scenario->grid_2d;
    MvRange result = mv_vector(plan, MV_RESULT);
    MvHalving halving;
    int step = 0;

    mv_halving_init(&halving, mv_cube_dimensions(plan->n_ranks), true, result.count);
    for (int level = 0; step < halving.n_steps; level++) {
        for (int axis = 0, stride = 1; axis < 3; stride *= grid.size[axis++]) {
            int size = grid.size[axis];
            int place = plan->rank / stride % size;

            if (1 << level < size)
                mv_halving_set_even_step(
                    &halving, step++, plan->rank + (partner(place, level, size) - place) * stride,
                    keeps_upper(place, level, size));
        }
    }
    mv_halving_reduce(plan, &halving, mv_vector(plan, MV_INPUT), result,
                      mv_scratch(plan, (result.count + 1) / 2));
    mv_doubling_gather(plan, &halving, result);
}

static const MvPhaseWords halving_phase = {
    N_("Reduce-scatter"),
    {
        {N_("Each rank swaps halves of its part with a rank at distance {hops} in the network, and "
            "combines the half that it keeps.")},
        {N_("Each rank swaps halves of its part with a partner, and combines the half that it "
            "keeps.")},
    },
};

static const MvPhaseWords doubling_phase = {
    N_("Allgather"),
    {
        {N_("Each rank swaps all its finished pieces with a rank at distance {hops} in the "
            "network, and so has {subcube} of them.")},
        {N_("Each rank swaps all its finished pieces with a partner, and so has twice as many.")},
    },
};

const MvAlgorithm mv_allreduce_swing = {
    .collective = MV_ALLREDUCE,
    .name = "swing",
    .title = N_("Swing"),
    .topology = MV_TORUS,
    .needs = MV_POWER_OF_TWO | MV_COMMUTATIVE,
    .showcase = MV_SHOW_PIECES,
    .description = N_("A reduce-scatter and an allgather in which partners swing from one side to "
                      "the other, at distances 1, 1, 3, 5, 11 and so on. That is about a third "
                      "less than doubling, so fewer messages share a link of a torus."),
    .good_for = N_("Long vectors on a large torus, where its shorter routes share fewer links."),
    .phases = {&halving_phase, &doubling_phase},
    .code = "|for each step, along the axes in turn:\n"
            "|  distance = 1, −1, 3, −5, 11, …, reversed at odd places\n"
            "1|  swap half of my window with the rank at that distance\n"
            "1+|  combine the half that I keep\n"
            "|for the same steps backwards:\n"
            "2|  swap all my finished pieces",
    .cost = "2·ts·log p + 2·tw·m·(p − 1)/p",
    .exact_if = MV_ESTIMATE | MV_EQUAL_PIECES,
    .plan = schedule,
};
