/* Reads what a student types for some cells: names such as a01, a₀₁, a0+a1, Σa and 2->5, or
 * values. Letter case, blanks and commas do not matter. */
#pragma once

#include "traces/playback/cell-labels.h"

/* One name or one value. Two terms mean the same if their keys are equal. */
typedef struct {
    char *key;
    char *text; /* as the pictures write it */
    int piece;  /* These two are for a name. A value has the piece -1. */
    uint64_t contributors;
} MvTerm;

/* Whether a text gives names or values. One that could be either is as `shown` in the picture. */
MvLabels mv_answer_labels(const MvCells *cells, const char *typed, MvLabels shown);

/* Returns MvTerm records, or NULL if the text makes no sense. */
GArray *mv_read_answer(const MvCells *cells, const char *typed, MvLabels labels, GError **error);

/* The terms of the cells that are spent, or of those that are not. Returns NULL if their values
 * are asked for, but are unknown or too many to type. */
GArray *mv_cell_terms(const MvCells *cells, const MvCell *list, int n_cells, bool spent,
                      MvLabels labels);

/* "a₀₁, b₁" */
char *mv_terms_text(const GArray *terms);

/* Names as a student may type them, to show the form. */
const char *mv_sample_names(const MvCells *cells);

/* A number, or a sum such as "10 + 2*1" or "ts + 2 tw". Anything else is NaN. */
double mv_read_time(const char *typed, double ts, double tw);
