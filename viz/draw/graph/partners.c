#include "base/keys.h"
#include "viz/draw/graph/arrangements.h"

enum { MAX_EDGES = 128 };

void mv_link_partners(MvLayout *layout, const MvTrace *trace)
{
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);

    for (size_t i = 0; i < trace->messages.length && layout->edges->len <= MAX_EDGES; i++) {
        MvMessage message = mv_trace_message(trace, i);
        MvEdge edge = {MIN(message.from, message.to), MAX(message.from, message.to)};

        if (edge.from != edge.to && g_hash_table_add(pairs, mv_pair_key(edge.from, edge.to)))
            g_array_append_val(layout->edges, edge);
    }
    if (layout->edges->len > MAX_EDGES)
        g_array_set_size(layout->edges, 0);
}
