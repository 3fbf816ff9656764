#include "viz/draw/graph/layout.h"

#include "viz/draw/graph/arrangements.h"
#include "viz/draw/graph/columns.h"

#define BETWEEN_PARTS 0.15

static void bound_blocks(MvLayout *layout)
{
    int level = 0;

    while (mv_layout_n_blocks(layout, level) > 1) {
        int n_halves = mv_layout_n_blocks(layout, level);
        MvRect *blocks = g_renew(MvRect, layout->blocks[level + 1], (gsize)(n_halves + 1) / 2);

        for (int half = 0; half < n_halves; half += 2)
            blocks[half / 2] =
                mv_rect_union(mv_layout_block(layout, level, half),
                              mv_layout_block(layout, level, MIN(half + 1, n_halves - 1)));
        layout->blocks[++level] = blocks;
    }
    layout->n_levels = level + 1;
    layout->extent = mv_layout_block(layout, level, 0);
    for (int junction = layout->n_places; junction < layout->n_nodes; junction++)
        layout->extent = mv_rect_union(layout->extent, mv_layout_block(layout, 0, junction));
    layout->extent = mv_rect_grow(layout->extent, 0.5);
    if (layout->ring_radius > 0)
        layout->extent =
            mv_rect_union(layout->extent, mv_rect_around((MvPoint){}, 2 * layout->ring_radius + 0.5,
                                                         2 * layout->ring_radius + 0.5));
}

static MvLayout *begin_layout(const MvTrace *trace)
{
    MvLayout *layout = g_new0(MvLayout, 1);

    layout->n_nodes = layout->n_places = trace->n_ranks;
    layout->places = g_new(MvPlace, (gsize)trace->n_ranks);
    layout->edges = g_array_new(FALSE, FALSE, sizeof(MvEdge));
    layout->regions = g_array_new(FALSE, FALSE, sizeof(MvRegion));
    return layout;
}

/* An arrangement's edges join ranks. From here on they join places. */
static MvLayout *finish_layout(MvLayout *layout)
{
    layout->place_of = g_new(int, (gsize)layout->n_nodes);
    for (int place = 0; place < layout->n_nodes; place++)
        layout->place_of[layout->places[place].rank] = place;
    for (guint i = 0; i < layout->edges->len; i++) {
        MvEdge *edge = &g_array_index(layout->edges, MvEdge, i);

        *edge = (MvEdge){layout->place_of[edge->from], layout->place_of[edge->to]};
    }
    bound_blocks(layout);
    for (guint i = 0; i < layout->regions->len; i++)
        layout->extent =
            mv_rect_union(layout->extent, g_array_index(layout->regions, MvRegion, i).units);
    return layout;
}

MvLayout *mv_layout_new(const MvTrace *trace, MvViewKind view)
{
    MvLayout *layout = begin_layout(trace);

    if (view == MV_VIEW_HOSTS && trace->hosts != NULL)
        mv_arrange_hosts(layout, trace);
    else if (view == MV_VIEW_CUBE)
        mv_arrange_cube(layout, trace);
    else if (view != MV_VIEW_TREE)
        mv_arrange_network(layout, trace);
    else if (mv_has_own_tree(trace))
        mv_arrange_own_tree(layout, trace, trace->tree_root, trace->drawing == MV_DRAW_FIRST_TREE);
    else
        mv_arrange_binomial_tree(layout, trace);
    layout->shows_bits = view == MV_VIEW_CUBE || trace->own_topology == MV_HYPERCUBE ||
                         trace->network.topology == MV_HYPERCUBE;
    return finish_layout(layout);
}

static MvLayout *lay_out_half(const MvPlayback *playback, int half, double left)
{
    MvLayout *layout = begin_layout(playback->trace);

    mv_arrange_double_tree(layout, playback, half);

    MvRect *box = &g_array_index(layout->regions, MvRegion, 0).units;
    double shift = left - box->left;
    box->left += shift;
    box->right += shift;
    for (int place = 0; place < layout->n_places; place++)
        layout->places[place].position.x += shift;
    return finish_layout(layout);
}

int mv_layouts_for_cards(const MvPlayback *playback, MvViewKind view, MvLayout *parts[MV_MAX_PARTS])
{
    int n_parts = view == MV_VIEW_TREE && mv_has_two_trees(playback) ? 2 : 1;

    for (int i = 0; i < n_parts; i++) {
        parts[i] = n_parts == 1 ? mv_layout_new(playback->trace, view)
                                : lay_out_half(playback, i,
                                               i > 0 ? parts[0]->extent.right + BETWEEN_PARTS : 0);
        if (playback->cells != NULL)
            mv_choose_columns(parts[i], playback->cells);
    }
    return n_parts;
}

void mv_layout_unfold(MvLayout *layout, double unfolding)
{
    if (layout->tree_places != NULL && unfolding != layout->unfolding) {
        mv_fold_cube(layout, unfolding);
        bound_blocks(layout);
    }
}

void mv_layout_free(MvLayout *layout)
{
    for (int level = 1; level < layout->n_levels; level++)
        g_free(layout->blocks[level]);
    g_free(layout->places);
    g_free(layout->tree_places);
    g_free(layout->place_of);
    g_free(layout->has_message);
    g_free(layout->held_columns);
    g_array_unref(layout->edges);
    g_array_unref(layout->regions);
    g_free(layout);
}
