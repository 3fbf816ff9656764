#include "viz/draw/charts/cell-rows.h"

#include <string.h>

#define BETWEEN_ROWS 0.25 /* columns */

double mv_cell_column(const MvCells *cells, int index)
{
    return index + (index >= cells->n_columns ? BETWEEN_ROWS : 0);
}

bool mv_is_transpose(const MvCells *cells)
{
    int n = cells->playback->trace->n_ranks;

    if (cells->kind != MV_VECTOR_ADDRESSED || (int)cells->pieces->len != n * n ||
        cells->n_columns < n)
        return false;
    return mv_cells_piece(cells, n * n - 1)->source == n - 1 &&
           mv_cells_piece(cells, n * n - 1)->destination == n - 1;
}

/* Block s→d starts in row s and column d, and ends in row d and column s. The XOR gives both, and
 * also its place on the way through a hypercube. Blocks that have arrived choose first. One whose
 * place is taken gets the first that is left. */
static void arrange_as_matrix(const MvCells *cells, int rank, MvCell *row)
{
    enum { ARRIVED, AT_SOURCE, ON_THE_WAY, DISPLACED };
    int n = cells->n_columns;
    MvCell waiting[MV_MAX_CELLS];

    memcpy(waiting, row, (size_t)n * sizeof *row);
    memset(row, 0, (size_t)n * sizeof *row);
    for (int turn = ARRIVED, vacant = 0; turn <= DISPLACED; turn++) {
        for (int i = 0; i < n; i++) {
            if (waiting[i].holding == NULL)
                continue;

            const MvPiece *piece = mv_cells_piece(cells, waiting[i].holding->piece);
            int first_turn = piece->destination == rank ? ARRIVED
                             : piece->source == rank    ? AT_SOURCE
                                                        : ON_THE_WAY;
            while (row[vacant].holding != NULL)
                vacant++;

            int column = turn == DISPLACED ? vacant : piece->source ^ piece->destination ^ rank;
            if (turn >= first_turn && column >= 0 && column < n && row[column].holding == NULL) {
                row[column] = waiting[i];
                waiting[i] = (MvCell){};
            }
        }
    }
}

void mv_get_row(const MvCells *cells, int rank, MvMoment moment, MvCell row[static MV_MAX_CELLS])
{
    mv_cells_at_moment(cells, rank, moment, row);
    if (mv_is_transpose(cells))
        arrange_as_matrix(cells, rank, row);
}

/* On each side of a cell. */
static double gap_of(MvPoint pitch)
{
    double shortest = MIN(pitch.x, pitch.y);

    return shortest >= 40 ? 2.5 : shortest >= 24 ? 1.5 : 0.5;
}

MvRect mv_cell_rect(const MvView *view, MvPoint corner)
{
    return mv_rect_grow(
        mv_view_rect(view, (MvRect){corner.x, corner.y, corner.x + 1, corner.y + 1}),
        -gap_of(view->pitch));
}

MvCellStyle mv_row_style(MvPainter *painter, const MvCells *cells, const MvFrame *frame,
                         MvPoint pitch)
{
    double gaps = 2 * gap_of(pitch);
    MvCellStyle style =
        mv_cell_style(painter, cells, frame->labels, (MvPoint){pitch.x - gaps, pitch.y - gaps});

    style.selected = frame->value;
    return style;
}

void mv_draw_row(MvPainter *painter, const MvCellStyle *style, const MvView *view, int rank,
                 const MvCell *row)
{
    const MvCells *cells = style->cells;

    for (int i = 0; i < mv_n_cells(cells); i++) {
        MvRect rect = mv_cell_rect(view, (MvPoint){mv_cell_column(cells, i), rank});

        if (mv_rects_overlap(rect, view->screen)) {
            mv_draw_cell(painter, style, row[i], rect);
            mv_painter_add_hit_region(painter, mv_chart_visible(view, rect),
                                      mv_pick_cell(cells, row[i], rank));
        }
    }
}
