#include "viz/teaching/sources.h"

#include "base/keys.h"

enum { MAX_HOPS = 1 << 21, MAX_REMEMBERED = 1 << 20, HOPS_BETWEEN_NOTES = 8 };

/* Where a way back ends: at a combine, at a rank's input, or at nothing. */
typedef struct {
    MvWrite write;
    int rank;
} Origin;

struct MvSources {
    const MvPlayback *playback;
    GHashTable *known; /* from a write on the way to its index in `origins`, plus 1 */
    GArray *origins;
    GPtrArray *way;
    int hops_left;
};

MvSources *mv_sources_new(const MvPlayback *playback)
{
    MvSources *sources = g_new(MvSources, 1);

    *sources = (MvSources){playback, g_hash_table_new(NULL, NULL),
                           g_array_new(FALSE, FALSE, sizeof(Origin)), g_ptr_array_new(), MAX_HOPS};
    return sources;
}

void mv_sources_free(MvSources *sources)
{
    g_hash_table_unref(sources->known);
    g_array_unref(sources->origins);
    g_ptr_array_unref(sources->way);
    g_free(sources);
}

void mv_sources_renew(MvSources *sources)
{
    sources->hops_left = MAX_HOPS;
}

static void remember_way(MvSources *sources, Origin origin)
{
    if (g_hash_table_size(sources->known) > MAX_REMEMBERED) {
        g_hash_table_remove_all(sources->known);
        g_array_set_size(sources->origins, 0);
    }
    g_array_append_val(sources->origins, origin);
    for (guint i = 0; i < sources->way->len; i++)
        g_hash_table_insert(sources->known, sources->way->pdata[i],
                            GUINT_TO_POINTER(sources->origins->len));
}

/* Follows copies and messages back. It passes a combine, if at all, by its second operand. */
static Origin follow(MvSources *sources, MvLocation location, bool passes_combines)
{
    Origin origin;
    MvLocation operands[2];

    g_ptr_array_set_size(sources->way, 0);
    for (int hop = 1;; hop++) {
        origin = (Origin){mv_last_write(sources->playback, location), location.rank};

        int n = mv_write_operands(sources->playback, origin.write, operands);
        if (n == 0 || (n == 2 && !passes_combines))
            break;

        void *key = mv_pair_key(2 * origin.write.action + passes_combines, origin.write.index);
        guint known = GPOINTER_TO_UINT(g_hash_table_lookup(sources->known, key));
        if (known > 0) {
            origin = g_array_index(sources->origins, Origin, known - 1);
            break;
        }
        if (sources->hops_left == 0)
            return (Origin){{MV_NEVER_WRITTEN, 0}, location.rank};
        sources->hops_left--;
        if (hop % HOPS_BETWEEN_NOTES == 1)
            g_ptr_array_add(sources->way, key);
        location = operands[n - 1];
    }
    if (sources->way->len > 0)
        remember_way(sources, origin);
    return origin;
}

/* Each operand of a combine gets half of the room that is left, and what the first leaves unused.
 */
static int gather(MvSources *sources, MvLocation location, int *ranks, int max, bool whole)
{
    Origin origin = follow(sources, location, max == 1);
    MvLocation operands[2];

    if (mv_write_operands(sources->playback, origin.write, operands) == 2) {
        int first = gather(sources, operands[0], ranks, whole ? max - 1 : max / 2, whole);

        return first + gather(sources, operands[1], ranks + first, max - first, whole);
    }
    *ranks = origin.rank;
    return origin.write.action == MV_FROM_INPUT;
}

int mv_sources_find(MvSources *sources, MvLocation location, int *ranks, int max)
{
    return gather(sources, location, ranks, max, sources->playback->trace->n_ranks <= max);
}
