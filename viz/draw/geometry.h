#pragma once

#include <math.h>

typedef struct {
    double x;
    double y;
} MvPoint;

typedef struct {
    double left;
    double top;
    double right;
    double bottom;
} MvRect;

static inline MvRect mv_rect_around(MvPoint centre, double width, double height)
{
    return (MvRect){centre.x - width / 2, centre.y - height / 2, centre.x + width / 2,
                    centre.y + height / 2};
}

static inline MvRect mv_rect_grow(MvRect rect, double margin)
{
    return (MvRect){rect.left - margin, rect.top - margin, rect.right + margin,
                    rect.bottom + margin};
}

static inline MvRect mv_rect_union(MvRect a, MvRect b)
{
    return (MvRect){a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                    a.right > b.right ? a.right : b.right,
                    a.bottom > b.bottom ? a.bottom : b.bottom};
}

static inline double mv_rect_width(MvRect rect)
{
    return rect.right - rect.left;
}

static inline double mv_rect_height(MvRect rect)
{
    return rect.bottom - rect.top;
}

static inline MvPoint mv_rect_centre(MvRect rect)
{
    return (MvPoint){(rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2};
}

static inline bool mv_rect_contains(MvRect rect, MvPoint point)
{
    return point.x >= rect.left && point.x <= rect.right && point.y >= rect.top &&
           point.y <= rect.bottom;
}

static inline bool mv_rects_overlap(MvRect a, MvRect b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline MvPoint mv_point_between(MvPoint a, MvPoint b, double fraction)
{
    return (MvPoint){a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction};
}

static inline double mv_distance(MvPoint a, MvPoint b)
{
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static inline MvRect mv_rect_between(MvRect a, MvRect b, double fraction)
{
    MvPoint first = mv_point_between((MvPoint){a.left, a.top}, (MvPoint){b.left, b.top}, fraction);
    MvPoint last =
        mv_point_between((MvPoint){a.right, a.bottom}, (MvPoint){b.right, b.bottom}, fraction);

    return (MvRect){first.x, first.y, last.x, last.y};
}

/* The direction to the right of the way from a to b, with length 1. */
static inline MvPoint mv_right_of(MvPoint a, MvPoint b)
{
    double length = fmax(mv_distance(a, b), 1e-9);

    return (MvPoint){(a.y - b.y) / length, (b.x - a.x) / length};
}

/* The point of the segment from a to b that is nearest to another. */
static inline MvPoint mv_nearest_between(MvPoint a, MvPoint b, MvPoint point)
{
    double length = fmax(mv_distance(a, b), 1e-9);
    double along =
        ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / length / length;

    return mv_point_between(a, b, fmin(fmax(along, 0), 1));
}
