/* Ranks in a box for each host, side by side, and hosts in a box for each switch. Many hosts go on
 * several shelves. */
#include "viz/draw/graph/arrangements.h"

/* In units. The boxes are deeper at the bottom, where their labels go. */
#define SWITCH_GAP 0.14
#define LABEL_DEPTH 0.2
#define SHELF_GAP 0.7

enum { MOST_HOSTS_ON_ONE_SHELF = 16, MOST_RANKS_WITH_EDGES = 24 };

typedef struct {
    const MvTrace *trace;
    int n_rows; /* in a host */
    int width;  /* in columns, without the gaps */
    int n_used; /* of them, on this shelf */
    MvPoint next;
    double last_width; /* of the shelf above, with its gaps */
    bool runs_left;    /* Every other shelf does, so that neighbours stay close when they merge. */
} Shelves;

/* The rows for a picture of n units that is about twice as wide as high. */
static int count_rows(int n)
{
    return 1 << (int)lround(log2(n / 2.0 + 0.5) / 2);
}

static int count_columns(const Shelves *shelves, int first_host, int end_host)
{
    const int *first_rank = shelves->trace->placement->first_rank;
    int n = 0;

    for (int host = first_host; host < end_host; host++)
        n += (first_rank[host + 1] - first_rank[host] - 1) / shelves->n_rows + 1;
    return n;
}

static void make_room(Shelves *shelves, int n_columns)
{
    if (shelves->n_used > 0 && n_columns > shelves->width - shelves->n_used) {
        shelves->n_used = 0;
        shelves->last_width = MAX(shelves->next.x, shelves->width);
        shelves->next = (MvPoint){0, shelves->next.y + shelves->n_rows + SHELF_GAP};
        shelves->runs_left = !shelves->runs_left;
    }
}

static const char *name_of(const MvTrace *trace, const char **names, int host)
{
    return names != NULL ? names[trace->placement->ranks[trace->placement->first_rank[host]]]
                         : NULL;
}

static MvRect place_host(MvLayout *layout, Shelves *shelves, int host)
{
    const MvPlacement *placement = shelves->trace->placement;
    const char *name = name_of(shelves->trace, shelves->trace->hosts, host);
    int first = placement->first_rank[host];
    int n_columns = count_columns(shelves, host, host + 1);

    make_room(shelves, n_columns);

    MvPoint at = shelves->next;
    at.x = shelves->runs_left ? shelves->last_width - at.x - n_columns : at.x;
    for (int i = 0; first + i < placement->first_rank[host + 1]; i++) {
        int column = i / shelves->n_rows;

        layout->places[first + i] = (MvPlace){
            {at.x + column, at.y + i % shelves->n_rows}, placement->ranks[first + i], 1, NULL};
    }

    MvRegion box = {{at.x - 0.45, at.y - 0.5, at.x + n_columns - 0.55,
                     at.y + shelves->n_rows - 0.5 + LABEL_DEPTH},
                    name != NULL ? name : _("unknown host"),
                    placement->first_rank[host + 1] - first,
                    false};
    g_array_append_val(layout->regions, box);
    shelves->next.x += n_columns;
    shelves->n_used += n_columns;
    return box.units;
}

static void place_switch(MvLayout *layout, Shelves *shelves, int first_host, int end_host)
{
    const char *name = name_of(shelves->trace, shelves->trace->switches, first_host);
    int n_columns = count_columns(shelves, first_host, end_host);

    make_room(shelves, n_columns);

    MvRect units = place_host(layout, shelves, first_host);
    for (int host = first_host + 1; host < end_host; host++)
        units = mv_rect_union(units, place_host(layout, shelves, host));
    if (name == NULL)
        return;
    units.bottom += LABEL_DEPTH;

    const int *first_rank = shelves->trace->placement->first_rank;
    MvRegion box = {mv_rect_grow(units, SWITCH_GAP / 2), name,
                    first_rank[end_host] - first_rank[first_host], true};
    g_array_append_val(layout->regions, box);
    shelves->next.x += SWITCH_GAP;
    shelves->n_used = n_columns > shelves->width ? shelves->width : shelves->n_used;
}

/* A power of two of switches, or else of hosts, so that merged blocks line up. */
static int choose_width(const Shelves *shelves)
{
    const MvPlacement *placement = shelves->trace->placement;
    double ideal =
        sqrt(2 * count_columns(shelves, 0, placement->n_hosts) * (shelves->n_rows + SHELF_GAP));
    int unit = count_columns(shelves, 0, placement->first_host[1]);

    unit = unit <= ideal ? unit : count_columns(shelves, 0, 1);
    return unit << MAX(lround(log2(ideal / unit)), 0);
}

void mv_arrange_hosts(MvLayout *layout, const MvTrace *trace)
{
    const MvPlacement *placement = trace->placement;
    Shelves shelves = {trace, MIN(placement->most_ranks, count_rows(trace->n_ranks)),
                       .width = INT_MAX};

    if (placement->n_hosts > MOST_HOSTS_ON_ONE_SHELF && trace->n_ranks > MV_NEVER_MERGED_RANKS) {
        shelves.n_rows = count_rows(placement->most_ranks);
        shelves.width = choose_width(&shelves);
    }
    for (int host = 0; host < placement->n_hosts;) {
        int end = placement->first_host[placement->switch_of[host] + 1];

        place_switch(layout, &shelves, host, end);
        host = end;
    }
    layout->hides_unused_edges = true;
    if (trace->n_ranks <= MOST_RANKS_WITH_EDGES)
        mv_link_partners(layout, trace);
}
