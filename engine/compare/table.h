/* A comparison as a table: a row for each contender, and one for the lower bounds. */
#pragma once

#include "engine/compare/comparison.h"

typedef enum {
    MV_COLUMN_ALGORITHM,
    MV_COLUMN_OPTION,
    MV_COLUMN_TOPOLOGY,
    MV_COLUMN_STEPS, /* From here on they hold numbers. */
    MV_COLUMN_MESSAGES,
    MV_COLUMN_BYTES,
    MV_COLUMN_BUSIEST,
    MV_COLUMN_CONGESTION,
    MV_COLUMN_TIME,
    MV_COLUMN_MEASURED, /* From here on they need a measurement. */
    MV_COLUMN_SPREAD,
    MV_COLUMN_ERROR,
    MV_N_TABLE_COLUMNS,
    MV_UNSORTED = MV_N_TABLE_COLUMNS
} MvTableColumn;

extern const char *const mv_column_names[MV_N_TABLE_COLUMNS]; /* as `--sort` takes them */

static inline MvTableColumn mv_n_columns(const MvComparison *comparison)
{
    return comparison->is_measured ? MV_N_TABLE_COLUMNS : MV_COLUMN_MEASURED;
}

static inline bool mv_has_bounds(const MvComparison *comparison)
{
    return !isnan(comparison->bounds.steps);
}

const char *mv_column_heading(MvTableColumn column);

/* NaN where the contender has no such number. */
double mv_table_number(const MvComparison *comparison, const MvContender *contender,
                       MvTableColumn column);

/* One of the rows' texts. A NULL contender stands for the row of lower bounds. */
char *mv_table_text(const MvComparison *comparison, const MvContender *contender,
                    MvTableColumn column);

/* The MvContenders, sorted by a column. Ties keep their order, and missing numbers come last. */
GPtrArray *mv_sort_contenders(const MvComparison *comparison, MvTableColumn column,
                              bool descending);

/* Paragraphs, a line each: what the busiest rank is, and what the bounds assume. */
char *mv_describe_table(const MvComparison *comparison);

char *mv_describe_compared_time(const MvComparison *comparison, double time);
