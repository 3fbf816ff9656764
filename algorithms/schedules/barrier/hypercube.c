/* Recursive doubling barrier: partners swap signals, and so hear of twice as many arrivals.
 * With 4 ranks, the steps are {0↔1, 2↔3} {0↔2, 1↔3}. A fifth rank would signal rank 0 first, and
 * hear from it last.
 *
 * Phases:    report, swap signals, release.
 * Works for: any number of ranks.
 * Cost:      ts·log p, if p is a power of two.
 * Good for:  a power of two of ranks, where it takes the fewest steps possible.
 */
#include "algorithms/cube.h"
#include "algorithms/parts/exchanges.h"
#include "base/i18n.h"

static void schedule(MvPlanner *plan)
{
    int n_dimensions = mv_floor_log(plan->n_ranks);
    int cube = 1 << n_dimensions;
    bool inside = plan->rank < cube;
    int twin = plan->rank ^ cube;
    bool has_twin = twin < plan->n_ranks;

    plan->role = MV_ROLE_SIGNAL;
    if (mv_phase(plan, plan->n_ranks > cube, !inside) > 0 && has_twin)
        (inside ? mv_receive : mv_send)(plan, twin, MV_NOTHING);

    int round = mv_phase(plan, n_dimensions, inside ? n_dimensions : 0);
    if (round > 0 && inside)
        mv_exchange(plan, plan->rank ^ 1 << (round - 1), MV_NOTHING, MV_NOTHING);
    if (mv_phase(plan, plan->n_ranks > cube, inside && has_twin) > 0 && has_twin)
        (inside ? mv_send : mv_receive)(plan, twin, MV_NOTHING);
}

static const MvPhaseWords reporting_phase = {
    N_("Report"),
    {
        {N_("The number of ranks is not a power of two, so each rank beyond the largest full cube "
            "reports to a rank inside it.")},
    },
};

static const MvPhaseWords swapping_phase = {
    N_("Swap signals"),
    {
        {N_("Each rank swaps signals with the rank that is {away} away, and then each knows of "
            "{subcube} ranks that have arrived."),
         MV_IF_FULL_CUBE},
        {N_("Each rank inside the cube swaps signals with the rank that is {away} away, and learns "
            "what that rank knows.")},
    },
};

static const MvPhaseWords releasing_phase = {
    N_("Release"),
    {
        {N_("Each rank beyond the cube is told that every rank has arrived.")},
    },
};

const MvAlgorithm mv_barrier_hypercube = {
    .collective = MV_BARRIER,
    .name = "hypercube",
    .title = N_("Recursive doubling"),
    .open_mpi = "recursive_doubling",
    .topology = MV_HYPERCUBE,
    .description = N_("In each step, every rank swaps a signal with its neighbour across one "
                      "dimension of the cube, and so hears of twice as many arrivals."),
    .good_for = N_("A power of two of ranks, where it takes the fewest steps possible."),
    .phases = {&reporting_phase, &swapping_phase, &releasing_phase},
    .code = "1|ranks beyond the largest full cube signal one inside it\n"
            "|for d from 0 to log p − 1:\n"
            "2|  swap signals with my neighbour across dimension d\n"
            "3|release the ranks beyond the cube",
    .cost = "ts·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
