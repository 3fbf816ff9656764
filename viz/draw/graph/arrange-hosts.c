/* Ranks in a box for each host, side by side, and hosts in a box for each switch. */
#include "layout.h"

/* In cells. The boxes are deeper at the bottom, where their labels go. */
#define SWITCH_GAP 0.14
#define LABEL_DEPTH 0.2

/* Enough rows for a picture about twice as wide as high, but no more than a host can fill. */
static int count_rows(const MvPlacement *placement, int n_ranks)
{
    return MIN(placement->most_ranks, 1 << (int)lround(log2(n_ranks / 2.0 + 0.5) / 2));
}

static const char *name_of(const char **names, int rank, const char *otherwise)
{
    return names != NULL && names[rank] != NULL ? names[rank] : otherwise;
}

void mv_arrange_hosts(MvLayout *layout, const MvTrace *trace)
{
    const MvPlacement *placement = trace->placement;
    int n_rows = count_rows(placement, trace->n_ranks);
    double x = 0;
    double switch_start = 0;

    for (int host = 0; host < placement->n_hosts; host++) {
        int first = placement->first_rank[host];
        int n = placement->first_rank[host + 1] - first;
        int n_columns = (n + n_rows - 1) / n_rows;
        const char *switch_name = name_of(trace->switches, placement->ranks[first], NULL);

        for (int i = 0; i < n; i++) {
            int column = i / n_rows;

            layout->places[first + i] =
                (MvPlace){{x + column, i % n_rows}, placement->ranks[first + i], 1, NULL};
        }

        MvRegion box = {{x - 0.45, -0.5, x + n_columns - 0.55, n_rows - 0.5 + LABEL_DEPTH},
                        name_of(trace->hosts, placement->ranks[first], _("unknown host")),
                        false};
        g_array_append_val(layout->regions, box);
        x += n_columns;
        if (host + 1 < placement->first_host[placement->switch_of[host] + 1])
            continue;

        box.cells.left = switch_start - 0.45;
        box.cells.bottom += LABEL_DEPTH;
        if (switch_name != NULL)
            g_array_append_vals(
                layout->regions,
                &(MvRegion){mv_rect_grow(box.cells, SWITCH_GAP / 2), switch_name, true}, 1);
        x += switch_name != NULL ? SWITCH_GAP : 0;
        switch_start = x;
    }
}
