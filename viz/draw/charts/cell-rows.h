/* A row of cells for each rank, as the memory view and the view of every step draw it. In their
 * MvView, a column is one cell wide. */
#pragma once

#include "viz/draw/cell.h"
#include "viz/draw/charts/chart.h"

/* A rank's second row of cells, such as a scan's total, lies to the right of its first. */
double mv_cell_column(const MvCells *cells, int index);

/* In columns. */
static inline double mv_row_width(const MvCells *cells)
{
    return mv_cell_column(cells, mv_n_cells(cells) - 1) + 1;
}

/* Whether every rank has one block for every rank. */
bool mv_is_transpose(const MvCells *cells);

/* As mv_cells_at_moment(), but an alltoall's blocks keep their places in the matrix. */
void mv_get_row(const MvCells *cells, int rank, MvMoment moment, MvCell row[static MV_MAX_CELLS]);

/* `corner` is the cell's column and row, which need not be whole. */
MvRect mv_cell_rect(const MvView *view, MvPoint corner);

MvCellStyle mv_row_style(MvPainter *painter, const MvCells *cells, const MvFrame *frame,
                         MvPoint pitch);

void mv_draw_row(MvPainter *painter, const MvCellStyle *style, const MvView *view, int rank,
                 const MvCell *row);
