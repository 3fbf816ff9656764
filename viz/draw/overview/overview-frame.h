/* Which part of an overview is on screen, and what lies at each pixel. */
#pragma once

#include "viz/draw/camera.h"
#include "viz/draw/overview/place.h"

/* Time and ranks are zoomed apart from each other. */
typedef struct {
    const MvOverview *overview;
    double width;
    double height;
    MvSpan time;
    MvSpan ranks; /* Rank r lies between r and r + 1. */
    MvRunPlace selected;
} MvOverviewFrame;

/* The rows of the picture. One stands for `stride` ranks where each would be too thin. */
typedef struct {
    MvView view; /* A cell is one unit of time wide, and one rank high. */
    MvRect loops;
    MvRect side; /* the column for the calls that never returned, or else for the totals */
    int first_rank;
    int end_rank;
    int stride;
    int n_columns; /* one for each pixel, unless there are very many ranks on screen */
} MvOverviewLayout;

/* It shows the whole run. */
MvOverviewFrame mv_overview_frame(const MvOverview *overview, double width, double height);
MvOverviewLayout mv_overview_layout(const MvOverviewFrame *frame);

/* How much of the frame's height the picture fills. */
double mv_overview_height(const MvOverviewFrame *frame);

/* The bar of the row that holds a rank, over a span. It is cut to just outside the screen. */
MvRect mv_overview_bar(const MvOverviewLayout *layout, int rank, MvSpan span);

/* The first call that never returned among the ranks of a row, or NULL. */
const MvRankCall *mv_row_unreturned(const MvOverview *overview, const MvOverviewLayout *layout,
                                    int rank);

MvRunPlace mv_overview_pick(const MvOverviewFrame *frame, MvPoint point);

/* Zooms by `doublings`, and brings what is at the pixel `from` to `to`. Left of the lanes it zooms
 * the ranks, and elsewhere the time. */
void mv_overview_move(MvOverviewFrame *frame, MvPoint from, MvPoint to, double doublings);

/* Brings a place into view, and makes it large enough to see. */
void mv_overview_reveal(MvOverviewFrame *frame, MvRunPlace place);

/* Where a column starts, in whole pixels. */
static inline double mv_column_left(const MvOverviewLayout *layout, int column)
{
    MvRect screen = layout->view.screen;

    return screen.left + round(mv_rect_width(screen) * column / layout->n_columns);
}

static inline double mv_time_at_x(const MvView *view, double x)
{
    return (x - view->origin.x) / view->pitch.x;
}
