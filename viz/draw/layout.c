#include "layout.h"

static void bound_blocks(MvLayout *layout)
{
    int level = 0;

    while (mv_layout_n_blocks(layout, level) > 1) {
        int n_halves = mv_layout_n_blocks(layout, level);
        MvRect *blocks = g_new(MvRect, (gsize)(n_halves + 1) / 2);

        for (int half = 0; half < n_halves; half += 2)
            blocks[half / 2] =
                mv_rect_union(mv_layout_block(layout, level, half),
                              mv_layout_block(layout, level, MIN(half + 1, n_halves - 1)));
        layout->blocks[++level] = blocks;
    }
    layout->n_levels = level + 1;
    layout->extent = mv_rect_grow(mv_layout_block(layout, level, 0), 0.5);
}

MvLayout *mv_layout_new(const MvTrace *trace, MvArrangement arrangement)
{
    MvLayout *layout = g_new0(MvLayout, 1);

    layout->n_places = trace->n_ranks;
    layout->places = g_new(MvPlace, (gsize)trace->n_ranks);
    layout->place_of = g_new(int, (gsize)trace->n_ranks);
    layout->edges = g_array_new(FALSE, FALSE, sizeof(MvEdge));
    layout->regions = g_array_new(FALSE, FALSE, sizeof(MvRegion));
    if (arrangement == MV_ARRANGE_HOSTS && trace->hosts != NULL)
        mv_arrange_hosts(layout, trace);
    else
        mv_arrange_tree(layout, trace);

    for (int place = 0; place < layout->n_places; place++)
        layout->place_of[layout->places[place].rank] = place;
    bound_blocks(layout);
    for (guint i = 0; i < layout->regions->len; i++)
        layout->extent =
            mv_rect_union(layout->extent, g_array_index(layout->regions, MvRegion, i).cells);
    return layout;
}

void mv_layout_free(MvLayout *layout)
{
    for (int level = 1; level < layout->n_levels; level++)
        g_free(layout->blocks[level]);
    g_free(layout->places);
    g_free(layout->place_of);
    g_array_unref(layout->edges);
    g_array_unref(layout->regions);
    g_free(layout);
}
