/* What is written in a cell: a name as in books, such as a₀₁, Σa or 2→5, or its values. */
#pragma once

#include "traces/playback/cells.h"

typedef enum { MV_LABELS_USUAL, MV_LABELS_NAMES, MV_LABELS_NUMBERS } MvLabels;

/* Puts names or numbers in place of MV_LABELS_USUAL. Numbers are usual if the user typed the
 * values, or if each rank has just one. Without cells there are only numbers, and a barrier has
 * only names. */
MvLabels mv_settle_labels(MvLabels labels, const MvPlayback *playback);

/* Three bytes a rank are enough for any set of them. */
enum { MV_CELL_NAME_SIZE = 3 * MV_MAX_CELL_RANKS + 1 };

typedef struct {
    char base[MV_CELL_NAME_SIZE];
    char subscript[MV_CELL_NAME_SIZE]; /* in plain digits */
} MvCellName;

MvCellName mv_cell_name(const MvCells *cells, MvCell cell);

/* The name of a piece, with no subscript. */
MvCellName mv_piece_letter(const MvCells *cells, int piece);

/* "1:2:3", ending in "…" if there are more than `max_values`. */
char *mv_cell_values(const MvCells *cells, MvCell cell, uint32_t max_values);

/* Either of those as plain text, with Unicode's subscripts. */
char *mv_cell_text(const MvCells *cells, MvCell cell, MvLabels labels);

/* The same for the cells that are neither empty nor spent, with commas between them. */
char *mv_cells_text(const MvCells *cells, const MvCell *list, int n_cells, MvLabels labels);

/* Numbers as books abridge them: "0–3,6". */
void mv_append_number_set(GString *text, const int *numbers, int n);
