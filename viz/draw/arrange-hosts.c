/* Ranks in a box for each host, side by side, and hosts in a box for each switch. */
#include "layout.h"

/* In cells. The boxes are deeper at the bottom, where their labels go. */
#define HOST_GAP 0.22
#define SWITCH_GAP 0.3
#define LABEL_DEPTH 0.2

static const char *switch_of(const MvTrace *trace, int rank)
{
    return trace->switches != NULL ? trace->switches[rank] : NULL;
}

/* Switches and hosts come in the order of their lowest ranks. */
static int compare_places(const void *a, const void *b, void *lowest_ranks)
{
    const int(*lowest)[2] = lowest_ranks;
    int first = ((const MvPlace *)a)->rank;
    int second = ((const MvPlace *)b)->rank;
    int by_switch = lowest[first][0] - lowest[second][0];

    return by_switch != 0 ? by_switch : lowest[first][1] - lowest[second][1];
}

static int lowest_rank_with(GHashTable *seen, const char *name, int rank)
{
    if (!g_hash_table_contains(seen, name))
        g_hash_table_insert(seen, (void *)name, GINT_TO_POINTER(rank));
    return GPOINTER_TO_INT(g_hash_table_lookup(seen, name));
}

static void sort_places(MvLayout *layout, const MvTrace *trace)
{
    g_autoptr(GHashTable) switches = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    int(*lowest)[2] = g_malloc_n((gsize)trace->n_ranks, sizeof *lowest);

    for (int rank = 0; rank < trace->n_ranks; rank++) {
        layout->places[rank] = (MvPlace){.rank = rank, .room = 1};
        lowest[rank][0] = lowest_rank_with(switches, switch_of(trace, rank), rank);
        lowest[rank][1] = lowest_rank_with(hosts, trace->hosts[rank], rank);
    }
    g_qsort_with_data(layout->places, layout->n_places, sizeof(MvPlace), compare_places, lowest);
    g_free(lowest);
}

/* How many places from `first` are on its host. */
static int count_on_host(const MvLayout *layout, const MvTrace *trace, int first)
{
    int rank = layout->places[first].rank;
    int end = first + 1;

    while (end < layout->n_places && trace->hosts[layout->places[end].rank] == trace->hosts[rank] &&
           switch_of(trace, layout->places[end].rank) == switch_of(trace, rank))
        end++;
    return end - first;
}

/* Enough rows for a picture about twice as wide as high, but no more than a host can fill. */
static int count_rows(const MvLayout *layout, const MvTrace *trace)
{
    int fullest = 1;

    for (int first = 0, n = 0; first < layout->n_places; first += n) {
        n = count_on_host(layout, trace, first);
        fullest = MAX(fullest, n);
    }
    return MIN(fullest, 1 << (int)lround(log2(layout->n_places / 2.0 + 0.5) / 2));
}

void mv_arrange_hosts(MvLayout *layout, const MvTrace *trace)
{
    sort_places(layout, trace);

    int n_rows = count_rows(layout, trace);
    double x = 0;
    double switch_start = 0;
    for (int first = 0, n = 0; first < layout->n_places; first += n) {
        const char *host = trace->hosts[layout->places[first].rank];
        const char *switch_name = switch_of(trace, layout->places[first].rank);

        n = count_on_host(layout, trace, first);
        int n_columns = (n + n_rows - 1) / n_rows;
        for (int i = 0; i < n; i++) {
            int column = i / n_rows;

            layout->places[first + i].position = (MvPoint){x + column, i % n_rows};
        }

        MvRegion box = {{x - 0.5, -0.5, x + n_columns - 0.5, n_rows - 0.5 + LABEL_DEPTH},
                        host != NULL ? host : _("unknown host"),
                        false};
        g_array_append_val(layout->regions, box);
        x += n_columns + HOST_GAP;
        if (first + n < layout->n_places &&
            switch_of(trace, layout->places[first + n].rank) == switch_name)
            continue;

        box.cells.left = switch_start - 0.5;
        box.cells.bottom += LABEL_DEPTH;
        if (switch_name != NULL)
            g_array_append_vals(
                layout->regions,
                &(MvRegion){mv_rect_grow(box.cells, HOST_GAP / 2), switch_name, true}, 1);
        x += switch_name != NULL ? SWITCH_GAP : 0;
        switch_start = x;
    }
}
