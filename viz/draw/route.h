/* The paths of edges and arrows between cards, in pixels. */
#pragma once

#include <glib.h>

#include "viz/draw/geometry.h"

enum { MV_ROUTE_POINTS = 80 };

typedef struct {
    MvPoint points[MV_ROUTE_POINTS];
    int n_points;
} MvRoute;

static inline MvRoute mv_route_straight(MvPoint start, MvPoint end)
{
    return (MvRoute){{start, end}, 2};
}

/* Returns false if the two together have too many points. */
bool mv_route_append(MvRoute *route, const MvRoute *more);

/* From the facing side of one card to that of another in the next row, staying in the gap between
 * the rows. `shift` moves it to the right of its direction, to part two that run opposite ways. */
MvRoute mv_route_between_rows(MvRect from, MvRect to, bool arc, double shift);

/* Straight from the border of one card to that of another, whatever is in the way. */
MvRoute mv_route_direct(MvRect from, MvRect to, double shift);

/* Between any two cards: straight if `may_be_straight` and nothing is in the way, or else the
 * flattest arc that misses the obstacles, which are MvRects, and stays within `bounds`. */
MvRoute mv_route_around(MvRect from, MvRect to, double card_height, const GArray *obstacles,
                        MvRect bounds, bool may_be_straight, double shift);

/* The short way round an ellipse on which both cards lie. */
MvRoute mv_route_round(MvRect from, MvRect to, MvPoint centre, MvPoint radii, double shift);

bool mv_route_crosses(const MvRoute *route, MvRect rect);
double mv_route_length(const MvRoute *route);

/* The point at this distance from the start. */
MvPoint mv_route_point(const MvRoute *route, double distance);
MvPoint mv_route_nearest(const MvRoute *route, MvPoint point);

void mv_route_reverse(MvRoute *route);

/* Ends the route at this distance from the start. */
void mv_route_shorten(MvRoute *route, double distance);
