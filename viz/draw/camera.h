/* Which part of a layout is on screen. */
#pragma once

#include "layout.h"

/* All zeros shows the whole layout, whatever the size of the screen. */
typedef struct {
    double zoom; /* in doublings */
    MvPoint pan; /* from the layout's centre, in cells */
} MvCamera;

/* From cells to pixels. */
typedef struct {
    MvRect screen;
    MvPoint origin;
    MvPoint pitch; /* the size of a cell */
} MvView;

MvView mv_camera_view(MvCamera camera, const MvLayout *layout, double width, double height);

/* Zooms by `doublings`, and pans so that what was at the pixel `from` comes to `to`. */
void mv_camera_move(MvCamera *camera, const MvLayout *layout, const MvView *view, MvPoint from,
                    MvPoint to, double doublings);

static inline MvPoint mv_view_point(const MvView *view, MvPoint cells)
{
    return (MvPoint){view->origin.x + cells.x * view->pitch.x,
                     view->origin.y + cells.y * view->pitch.y};
}

static inline MvRect mv_view_rect(const MvView *view, MvRect cells)
{
    MvPoint first = mv_view_point(view, (MvPoint){cells.left, cells.top});
    MvPoint last = mv_view_point(view, (MvPoint){cells.right, cells.bottom});

    return (MvRect){first.x, first.y, last.x, last.y};
}
