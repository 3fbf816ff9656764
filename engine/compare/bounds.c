#include "engine/compare/bounds.h"

#include <math.h>

#include "algorithms/collectives.h"
#include "algorithms/walk.h"

/* Data must spread from one rank to `n_ranks`, or come together from that many. Each step at most
 * doubles the ranks that it has reached. */
static MvBounds bounds_of(const MvScenario *scenario, int n_ranks, uint64_t n_elements)
{
    if (n_ranks < 2 || (n_elements == 0 && scenario->collective != &mv_collectives[MV_BARRIER]))
        return (MvBounds){};
    return (MvBounds){g_bit_storage((gulong)n_ranks - 1),
                      (double)n_elements * scenario->values.element.size};
}

/* Every block but the root's own passes through the root. An empty one needs no message. */
static MvBounds through_root(const MvScenario *scenario)
{
    int n_ranks = 1;

    for (int rank = 0; rank < scenario->n_ranks; rank++)
        n_ranks += rank != scenario->root && mv_block_size(scenario, rank) > 0;
    return bounds_of(scenario, n_ranks,
                     mv_block_start(scenario, scenario->n_ranks) -
                         mv_block_size(scenario, scenario->root));
}

/* The rank with the smallest block has the most to receive. */
static MvBounds to_every_rank(const MvScenario *scenario)
{
    uint32_t smallest = UINT32_MAX;

    for (int rank = 0; rank < scenario->n_ranks; rank++)
        smallest = MIN(smallest, mv_block_size(scenario, rank));
    return bounds_of(scenario, scenario->n_ranks,
                     mv_block_start(scenario, scenario->n_ranks) - smallest);
}

MvBounds mv_lower_bounds(const MvScenario *scenario)
{
    int p = scenario->n_ranks;
    uint64_t m = scenario->count;
    uint64_t others = (uint64_t)p - 1;

    switch ((MvCollectiveId)(scenario->collective - mv_collectives)) {
    case MV_BROADCAST:
    case MV_REDUCE:
    case MV_SCAN:
    case MV_EXSCAN:
    case MV_BARRIER:
        return bounds_of(scenario, p, m);
    case MV_SCATTER:
    case MV_GATHER:
        return through_root(scenario);
    case MV_ALLGATHER:
        return to_every_rank(scenario);
    case MV_ALLTOALL:
    case MV_REDUCE_SCATTER:
        return bounds_of(scenario, p, others * m);
    case MV_ALLREDUCE:
        /* Each element is sent p - 1 times before any rank has its sum, and p - 1 times after.
         * Some rank sends at least the mean. */
        return bounds_of(scenario, p, (2 * others * m + others) / (uint64_t)p);
    case MV_SHIFT:
        return bounds_of(scenario, scenario->shift % p != 0 ? 2 : 1, m);
    default:
        return (MvBounds){(double)NAN, (double)NAN};
    }
}

/* One direction of one rank. */
typedef struct {
    uint64_t bytes;
    int round;
    uint32_t in_round;
} Port;

static void count_message(MvRankLoad *load, Port *port, int round, uint64_t bytes)
{
    *port = (Port){port->bytes + bytes, round, port->round == round ? port->in_round + 1 : 1};
    load->busiest_bytes = MAX(load->busiest_bytes, port->bytes);
    load->most_in_a_step = MAX(load->most_in_a_step, port->in_round);
}

MvRankLoad mv_rank_load(const MvScenario *scenario, GCancellable *cancellable)
{
    g_autofree Port *out = g_new0(Port, (gsize)scenario->n_ranks);
    g_autofree Port *in = g_new0(Port, (gsize)scenario->n_ranks);
    MvRankLoad load = {};
    MvWalk walk;

    mv_walk_init(&walk, scenario, true);
    while (!g_cancellable_is_cancelled(cancellable) && mv_walk_next(&walk)) {
        for (uint32_t i = 0; i < walk.operations.sends.length; i++) {
            const MvTransfer *send = &walk.operations.sends.items[i];
            uint64_t bytes = (uint64_t)send->range.count * scenario->values.element.size;

            count_message(&load, &out[send->rank], walk.round, bytes);
            count_message(&load, &in[send->peer], walk.round, bytes);
        }
    }
    mv_walk_clear(&walk);
    return load;
}
