/* What the views with a row for each rank share. Row r lies between r and r + 1, in units. */
#pragma once

#include "viz/draw/arrows.h"
#include "viz/draw/figure-class.h"

#define MV_CHART_TEXT 13.0
#define MV_CHART_LINE 15.0 /* the thinnest row that has room for a number */

/* The rows or columns to draw. Where they are too thin to see, one stands for `stride` of them. */
typedef struct {
    int64_t first;
    int64_t end;
    int64_t stride;
} MvChartRange;

/* `start` is the unit at which the first of the `n` lies. */
MvChartRange mv_chart_columns(const MvView *view, double start, int64_t n, double thinnest);
MvChartRange mv_chart_rows(const MvView *view, int64_t n, double thinnest);

/* The thinnest row, in pixels. As many ranks as a lecture shows are all drawn, even on a projector.
 */
double mv_chart_thinnest(int n_ranks, double usual);

/* Room for the ranks on the left, two lines of headings above and a caption below. */
MvRect mv_chart_margins(int n_ranks);

/* A band that is cut to just outside the screen, since a deep zoom would overflow cairo. */
MvRect mv_chart_rect(const MvView *view, MvRect units);

/* The part of a rectangle of pixels that is on screen. It may be empty. */
MvRect mv_chart_visible(const MvView *view, MvRect rect);

/* The ranks and their states. `order` gives the rank of each row, unless it is NULL. */
void mv_draw_rows(MvPainter *painter, const MvPlayback *playback, const MvFrame *frame,
                  const MvView *view, const int *order, bool in_colour);

/* Text above the chart, on line 0 or the one above it, centred on what is visible of a stretch. */
void mv_draw_heading(MvPainter *painter, const MvView *view, double left, double right, int line,
                     const char *text, bool bold);
double mv_heading_y(const MvView *view, int line);
void mv_draw_numbers(MvPainter *painter, const MvView *view, double start, int64_t n, int64_t first,
                     int64_t step);

/* A faint line down the chart, and such lines with their times above them. */
void mv_draw_rule(MvPainter *painter, const MvView *view, double unit);
void mv_draw_time_axis(MvPainter *painter, const MvView *view, const MvTrace *trace,
                       double units_per_time);

void mv_draw_caption(MvPainter *painter, const MvFrame *frame, const MvView *view,
                     const char *text);

/* An arrow between two points, in units. `message` is what a click on it picks, or -1. */
void mv_draw_chart_arrow(MvPainter *painter, const MvView *view, MvPoint from, MvPoint to,
                         MvArrowStyle style, int64_t message);

/* The frame's guesses, as arrows between rows that slant from `left` to `right`. */
void mv_draw_guesses(MvPainter *painter, const MvFrame *frame, const MvView *view, double left,
                     double right);
