/* The data of a collective as books draw it. Each rank has a row of cells, and a cell shows one
 * piece of the logical vector, wherever the algorithm happens to store it.
 *
 * A playback has these as `cells`, unless its trace moves no known data or is too large. */
#pragma once

#include "traces/playback/cell-table.h"

typedef struct {
    const MvHolding *holding; /* NULL if the cell is empty */
    bool is_new;              /* The rank did not have this value before this step. */
    bool is_spent;            /* The rank will not send, combine or return it any more. */
} MvCell;

void mv_cells_free(MvCells *cells);

/* What a rank holds at the end of a step: `n_rows` rows of `n_columns` cells, one row after the
 * other. A second row is a scan's total, or a value that the rank has yet to combine. */
void mv_cells_of_rank(const MvCells *cells, int rank, int step, MvCell row[static MV_MAX_CELLS]);

/* The same while a step is under way: until its work is done, the rank holds what it held. */
void mv_cells_at_moment(const MvCells *cells, int rank, MvMoment moment,
                        MvCell row[static MV_MAX_CELLS]);

/* What a message carries, in the order of the vector. Returns how many cells that is. */
int mv_cells_of_message(const MvCells *cells, size_t message, MvCell carried[static MV_MAX_CELLS]);

/* Where among a rank's cells a carried one comes from or lands. Returns -1 if it has no place. */
int mv_find_cell(const MvCells *cells, const MvCell *row, MvCell carried);

/* Translated, or NULL if the rows need no names. */
const char *mv_cell_row_name(const MvCells *cells, int row);

/* Whether a reduction's cell has every rank's value in it. */
static inline bool mv_cell_is_full(const MvCells *cells, MvCell cell)
{
    int n_ranks = cells->playback->trace->n_ranks;

    return mv_cells_combine(cells) && n_ranks > 1 &&
           cell.holding->contributors == mv_first_ranks(n_ranks);
}
