/* Direct shift: every block goes straight to its place. In a full cube, E-cube routing gives each
 * message links of its own.
 * With 4 ranks and q = 3, the only step is {0→3, 1→0, 2→1, 3→2}.
 *
 * Works for: any number of ranks.
 * Cost:      (ts + tw·m)·min(1, q), if p is a power of two.
 * Good for:  a hypercube, where any shift takes one step and no two messages share a link.
 */
#include "algorithms/cube.h"
#include "algorithms/schedule.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int p = plan->n_ranks;
    int q = mv_wrap(plan->scenario->shift, p);

    if (q == 0)
        mv_then_copy(plan, mv_vector(plan, MV_RESULT), mv_vector(plan, MV_INPUT));
    if (mv_phase(plan, q > 0, q > 0) > 0) {
        mv_send(plan, (plan->rank + q) % p, mv_vector(plan, MV_INPUT));
        mv_receive(plan, mv_wrap(plan->rank - q, p), mv_vector(plan, MV_RESULT));
    }
}

static const MvPhaseWords sending_phase = {
    N_("Shift"),
    {
        {N_("Each rank sends its block straight to the rank that is {on} further on.")},
    },
};

const MvAlgorithm mv_shift_hypercube = {
    .collective = MV_SHIFT,
    .name = "hypercube",
    .title = N_("Direct"),
    .topology = MV_HYPERCUBE,
    .description = N_("Every rank sends its block straight to its place. Routed through the cube's "
                      "dimensions in rising order, no two messages share a link."),
    .good_for = N_("A hypercube, where any shift takes one step and no two messages share a link."),
    .phases = {&sending_phase},
    .code = "1|send my block q ranks on, and receive from q ranks back",
    .cost = "(ts + tw·m)·min(1, q)",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
