/* One of two trees that each carry half of the vector. They are drawn side by side, so every rank
 * has a card in both. */
#include "viz/draw/graph/arrangements.h"
#include "viz/draw/graph/columns.h"

bool mv_has_two_trees(const MvPlayback *playback)
{
    const MvCells *cells = playback->cells;

    return playback->trace->drawing == MV_DRAW_FIRST_TREE && playback->trace->complete &&
           playback->trace->n_ranks > 1 && cells != NULL && cells->kind == MV_VECTOR_COMBINED &&
           mv_half_of_piece(cells, (int)cells->pieces->len - 1) == 1;
}

void mv_arrange_double_tree(MvLayout *layout, const MvPlayback *playback, int half)
{
    const MvTrace *trace = playback->trace;
    MvCell carried[MV_MAX_CELLS];
    int top = -1;

    layout->half = half;
    layout->has_message = g_new(bool, trace->messages.length);
    for (size_t i = 0; i < trace->messages.length; i++) {
        bool has_cells = mv_cells_of_message(playback->cells, i, carried) > 0;

        /* Only the second half can be too short for its segments. */
        layout->has_message[i] =
            (has_cells ? mv_half_of_piece(playback->cells, carried[0].holding->piece) : 1) == half;
        /* The top is the first to pass a result on. */
        if (top < 0 && has_cells && layout->has_message[i] &&
            mv_cell_is_full(playback->cells, carried[0]))
            top = mv_trace_message(trace, i).from;
    }
    mv_arrange_own_tree(layout, trace, MAX(top, 0), false);

    MvRect box = mv_rect_around(layout->places[0].position, 0, 0);
    for (int place = 1; place < layout->n_places; place++)
        box = mv_rect_union(box, mv_rect_around(layout->places[place].position, 0, 0));
    box = (MvRect){box.left - 0.52, box.top - 0.42, box.right + 0.52, box.bottom + 0.62};

    MvRegion region = {box, half == 0 ? _("Tree 1") : _("Tree 2"), layout->n_places, false};
    g_array_append_val(layout->regions, region);
}
