/* Arrows. A send has a plain head, a one-sided write a double one, and a read a hollow one with a
 * ring at its tail. One bar across the shaft marks a message between hosts, and two between
 * switches. What is found by probing is dotted, and what never arrived is dashed. */
#pragma once

#include "pen.h"
#include "route.h"

typedef struct {
    MvVia via;
    MvReach reach;
    bool probed;
    bool lost;
    bool shared; /* The opposite arrow has the same route, so each draws the half by its head. */
    bool faded;
} MvArrowStyle;

void mv_draw_route(const MvPen *pen, const MvRoute *route, MvColour colour, double line_width);
void mv_draw_arrow(const MvPen *pen, const MvRoute *route, MvArrowStyle style, double line_width);
enum { MV_MAX_LANES = 5 };

/* Between messages that run side by side. */
static inline double mv_lane_width(double line_width)
{
    return MAX(line_width * 2.2, 3);
}

/* A band under a link that `load` messages use at once. */
void mv_draw_shared_link(const MvPen *pen, const MvRoute *route, int load, double line_width);
MvColour mv_arrow_colour(const MvPalette *palette, MvArrowStyle style);

static inline double mv_arrow_head_length(double line_width)
{
    return 3.5 + 3.4 * line_width;
}
