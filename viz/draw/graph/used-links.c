#include "viz/draw/graph/used-links.h"

#include "base/keys.h"

enum { MAX_MESSAGES = 4096 };

static void note_use(GHashTable *used_links, const MvLayout *layout, int from, int to,
                     uint32_t step)
{
    void *key = mv_pair_key(layout->place_of[from], layout->place_of[to]);
    uint64_t *steps = g_hash_table_lookup(used_links, key);

    if (steps == NULL) {
        steps = g_new0(uint64_t, 1);
        g_hash_table_insert(used_links, key, steps);
    }
    *steps |= UINT64_C(1) << (step - 1);
}

/* A simulated message uses every link of its route. A real one's route is not known. */
GHashTable *mv_used_links_new(const MvLayout *layout, const MvTrace *trace, int step)
{
    uint32_t end = trace->first_message[MIN(step, trace->last_step + 1)];
    bool follows_routes = layout->network != NULL && !trace->measured;

    if (layout->n_places > MV_NEVER_MERGED_RANKS || step > MV_MAX_NUMBERED_STEPS + 1 ||
        end > MAX_MESSAGES)
        return NULL;

    GHashTable *used_links = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (uint32_t i = 0; i < end; i++) {
        MvMessage message = mv_trace_message(trace, i);
        if (!mv_message_arrived(&message) || message.step == 0 || !mv_layout_has_message(layout, i))
            continue;

        for (int node = message.from, next = 0; node != message.to; node = next) {
            next = follows_routes ? mv_network_next(layout->network, node, message.to) : message.to;
            note_use(used_links, layout, node, next, message.step);
        }
    }
    return used_links;
}

static uint64_t steps_from(GHashTable *used_links, int from, int to)
{
    const uint64_t *steps = g_hash_table_lookup(used_links, mv_pair_key(from, to));

    return steps != NULL ? *steps : 0;
}

MvLinkUse mv_link_use(GHashTable *used_links, MvEdge places)
{
    uint64_t forwards = steps_from(used_links, places.from, places.to);
    uint64_t backwards = steps_from(used_links, places.to, places.from);

    return (MvLinkUse){forwards | backwards, forwards != 0, backwards != 0};
}
