/* Recursive doubling. Each rank beyond the largest full cube reports to one inside it. */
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

const MvAlgorithm mv_barrier_hypercube = {
    .collective = MV_BARRIER,
    .name = "hypercube",
    .title = N_("Recursive doubling"),
    .open_mpi = "recursive_doubling",
    .topology = MV_HYPERCUBE,
    .description = N_("In each step, every rank swaps a signal with its neighbour across one "
                      "dimension of the cube, and so hears of twice as many arrivals."),
    .code = "1|ranks beyond the largest full cube signal one inside it\n"
            "|for d from 0 to log p − 1:\n"
            "2|  swap signals with my neighbour across dimension d\n"
            "3|release the ranks beyond the cube",
    .cost = "ts·log p",
    .exact_if = MV_POWER_OF_TWO,
    .plan = schedule,
};
