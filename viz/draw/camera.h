/* Which part of a view is on screen. */
#pragma once

#include "viz/draw/geometry.h"

/* A view's size and shape, in units of its own. A chart has headings that stay in place, and rows
 * and columns that stretch apart from each other. */
typedef struct {
    MvRect extent;
    bool is_chart;
    bool is_square;
    MvRect margins;  /* in pixels */
    MvPoint largest; /* a unit in the fitted chart */
    double widest;   /* a unit at the deepest zoom */
    double aspect;   /* A graph's units are at most this many times as wide as high. */
} MvStage;

/* All zeros shows the whole stage, whatever the size of the screen. */
typedef struct {
    double zoom; /* in doublings */
    MvPoint pan; /* from the stage's centre, in units */
} MvCamera;

/* From units to pixels. */
typedef struct {
    MvRect screen; /* in a chart, within its headings */
    MvPoint origin;
    MvPoint pitch; /* the size of a unit */
} MvView;

MvView mv_camera_view(MvCamera camera, const MvStage *stage, double width, double height);

/* Zooms by `doublings`, and pans so that what was at the pixel `from` comes to `to`. */
void mv_camera_move(MvCamera *camera, const MvStage *stage, MvPoint size, MvPoint from, MvPoint to,
                    double doublings);

static inline MvPoint mv_view_point(const MvView *view, MvPoint units)
{
    return (MvPoint){view->origin.x + units.x * view->pitch.x,
                     view->origin.y + units.y * view->pitch.y};
}

static inline MvRect mv_view_rect(const MvView *view, MvRect units)
{
    MvPoint first = mv_view_point(view, (MvPoint){units.left, units.top});
    MvPoint last = mv_view_point(view, (MvPoint){units.right, units.bottom});

    return (MvRect){first.x, first.y, last.x, last.y};
}
