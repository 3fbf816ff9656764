/* What a page tells of each rank and each value, and which values move in a step. */
#pragma once

#include "traces/playback/cell-labels.h"

typedef struct {
    const MvPlayback *playback;
    MvLabels labels;
    GHashTable *numbers; /* from an MvHolding to its place in `values` */
    GString *values;     /* JSON: a label and a story for each */
} MvValueTable;

MvValueTable mv_value_table_new(const MvPlayback *playback, MvLabels labels);
void mv_value_table_clear(MvValueTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvValueTable, mv_value_table_clear)

/* Its place in the table, where it is added if it is new. It is -1 unless a rank holds it. */
int mv_value_number(MvValueTable *table, const MvHolding *holding);

/* For each step, as differences: a line for each rank, followed by the numbers of its values. */
void mv_put_holdings(GString *json, MvValueTable *table, int first_step, int last_step);

/* For each cell that a step's messages carry: the message's place in the step, the sender's value
 * and the receiver's value. A value is -1 if it is not known. */
void mv_put_moves(GString *json, MvValueTable *table, int step);
