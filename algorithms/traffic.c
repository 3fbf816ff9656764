#include "traffic.h"

#include <stdlib.h>

#include "problem.h"

/* Index 0 counts senders, and 1 receivers. */
struct MvLinkUse {
    uint32_t step;
    int count[2];
    int last[2];
};

void mv_traffic_begin(MvTraffic *traffic)
{
    traffic->n_pairs = 0;
    traffic->n_hops = 0;
    traffic->step++;
}

void mv_traffic_add(MvTraffic *traffic, int from, int to)
{
    if (traffic->n_pairs == traffic->capacity) {
        traffic->capacity = 2 * traffic->capacity + 64;
        traffic->pairs = mv_resize(traffic->pairs, traffic->capacity, sizeof *traffic->pairs);
    }
    traffic->pairs[traffic->n_pairs++] = (MvPair){from, to};
    traffic->n_hops += (uint64_t)mv_network_hops(&traffic->network, from, to);
}

static int compare_senders(const void *a, const void *b)
{
    return ((const MvPair *)a)->from - ((const MvPair *)b)->from;
}

static int compare_receivers(const void *a, const void *b)
{
    return ((const MvPair *)a)->to - ((const MvPair *)b)->to;
}

/* With the pairs sorted by that end, each rank's messages pass a link one after another. */
static void count_ends(MvTraffic *traffic, int side)
{
    qsort(traffic->pairs, traffic->n_pairs, sizeof(MvPair),
          side == 0 ? compare_senders : compare_receivers);
    for (const MvPair *pair = traffic->pairs; pair < traffic->pairs + traffic->n_pairs; pair++) {
        int end = side == 0 ? pair->from : pair->to;

        for (MvHop hop = {pair->from, 0}; hop.node != pair->to;) {
            hop = mv_network_next(&traffic->network, hop.node, pair->to);

            struct MvLinkUse *use = &traffic->links[hop.link];
            if (use->step != traffic->step)
                *use = (struct MvLinkUse){.step = traffic->step, .last = {-1, -1}};
            use->count[side] += use->last[side] != end;
            use->last[side] = end;
        }
    }
}

bool mv_traffic_measure(MvTraffic *traffic)
{
    if (!mv_traffic_may_share(traffic))
        return true;
    traffic->n_routed_hops += traffic->n_hops;
    if (traffic->n_routed_hops > MV_MAX_ROUTED_HOPS)
        return false;
    if (traffic->links == NULL)
        traffic->links = mv_allocate(mv_network_n_links(&traffic->network), sizeof *traffic->links);
    count_ends(traffic, 0);
    count_ends(traffic, 1);
    return true;
}

void mv_traffic_clear(MvTraffic *traffic)
{
    free(traffic->pairs);
    free(traffic->links);
}

int mv_traffic_load(const MvTraffic *traffic, size_t link)
{
    if (!mv_traffic_may_share(traffic))
        return 1;

    const int *count = traffic->links[link].count;
    return count[0] < count[1] ? count[0] : count[1];
}

int mv_traffic_congestion(const MvTraffic *traffic, int from, int to)
{
    int highest = 1;

    for (MvHop hop = {from, 0}; mv_traffic_may_share(traffic) && hop.node != to;) {
        hop = mv_network_next(&traffic->network, hop.node, to);

        int load = mv_traffic_load(traffic, hop.link);
        highest = load > highest ? load : highest;
    }
    return highest;
}
