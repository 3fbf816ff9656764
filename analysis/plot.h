/* Curves over logarithmic axes, as data. viz/draw/charts/curves.c draws them. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;    /* Equal curves are one series, with a line of text for each. */
    const double *line;  /* a y for each x, NaN where there is none; or NULL */
    const double *marks; /* likewise: what was measured */
} MvSeries;

typedef struct {
    const char *title;
    const char *x_label;
    const char *y_label;
    const char *note; /* or NULL */
    const double *xs;
    guint n_points;
    GArray *series;    /* MvSeries */
    GArray *landmarks; /* double: each x at which the lowest curve changes, rising */
} MvPlot;
