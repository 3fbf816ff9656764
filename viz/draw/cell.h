/* Draws one cell. In a reduction, each rank has a band at its own place in every cell, which is
 * coloured if that rank's value is in it. Any other cell has the colour of one rank. */
#pragma once

#include "traces/playback/cell-labels.h"
#include "viz/draw/painter/painter.h"

#define MV_NARROWEST_LABELLED_CELL 14.0

/* What all the cells of a picture share. */
typedef struct {
    const MvCells *cells;
    MvLabels labels;
    double text_size;           /* 0 if the cells are too small for labels */
    const MvLocation *selected; /* or NULL */
    bool has_upright_bands;     /* They lie side by side, and not one above the other. */
} MvCellStyle;

/* Chooses one size of text for cells of this size, for all steps. A label that is still too wide
 * loses its subscript, or is left out. */
MvCellStyle mv_cell_style(MvPainter *painter, const MvCells *cells, MvLabels labels, MvPoint size);

/* The size at which the longest label just fits, in text of at least `text_size`. */
MvPoint mv_cell_size_for_labels(MvPainter *painter, const MvCells *cells, MvLabels labels,
                                double text_size);

/* The same for the label of one cell. */
MvPoint mv_cell_size_for_label(MvPainter *painter, const MvCellStyle *style, MvCell cell);

/* A name with a subscript needs more than MV_SMALLEST_TEXT, so that the subscript has that. */
double mv_smallest_cell_text(const MvCellStyle *style);

/* Between cells of a size. */
static inline double mv_cell_gap(MvPoint size)
{
    return size.x >= 44 && size.y >= 30   ? 3
           : size.x >= 26 && size.y >= 22 ? 2
           : size.x >= 4                  ? 1
                                          : 0;
}

/* The cell may be empty. This adds no hit region. */
void mv_draw_cell(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect);

/* The two halves of that, for a caller that puts more than the label in a cell. */
void mv_draw_cell_box(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect);
void mv_draw_cell_label(MvPainter *painter, const MvCellStyle *style, MvCell cell, MvRect rect);

/* Has the legend explain ":", if these values that were drawn have one. */
void mv_note_colons(MvPainter *painter, const char *values);

/* What a click on one of a rank's cells picks. */
MvPick mv_pick_cell(const MvCells *cells, MvCell cell, int rank);

/* For the legend: a cell with these ranks in it, of four. */
void mv_draw_sample_cell(MvPainter *painter, MvRect rect, uint64_t contributors, bool has_bands,
                         bool is_level, MvCell look);
