#include "traces/playback/step-traffic.h"

enum { MAX_MESSAGES = 1 << 16, MAX_HOPS = 1 << 24 };

bool mv_step_traffic(const MvTrace *trace, int step, MvTraffic *traffic)
{
    *traffic = (MvTraffic){.network = trace->network};
    if (trace->measured || step > trace->last_step ||
        trace->first_message[step + 1] - trace->first_message[step] > MAX_MESSAGES)
        return false;
    mv_traffic_begin(traffic);
    for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
        mv_traffic_add(traffic, mv_trace_message(trace, i).from, mv_trace_message(trace, i).to);
    return traffic->n_hops <= MAX_HOPS && mv_traffic_measure(traffic);
}

int mv_highest_congestion(const MvTraffic *traffic)
{
    int highest = 1;

    for (size_t i = 0; i < traffic->n_pairs; i++) {
        int congestion =
            mv_traffic_congestion(traffic, traffic->pairs[i].from, traffic->pairs[i].to);

        highest = MAX(highest, congestion);
    }
    return highest;
}

int mv_step_congestion(const MvTrace *trace, int step)
{
    MvTraffic traffic;
    int highest = mv_step_traffic(trace, step, &traffic) ? mv_highest_congestion(&traffic) : 1;

    mv_traffic_clear(&traffic);
    return highest;
}

static int compare_arrivals(const void *a, const void *b, void *trace)
{
    double first = mv_trace_message(trace, *(const uint32_t *)a).received;
    double second = mv_trace_message(trace, *(const uint32_t *)b).received;

    return (first > second) - (first < second);
}

GArray *mv_step_queue(const MvTrace *trace, int step, int rank)
{
    GArray *queue = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    for (uint32_t i = trace->first_message[step];
         trace->has_role[MV_ROLE_READ] && i < trace->first_message[step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);

        if (message.role == MV_ROLE_READ && message.from == rank && mv_message_arrived(&message))
            g_array_append_val(queue, i);
    }
    g_array_sort_with_data(queue, compare_arrivals, (void *)trace);
    return queue;
}
