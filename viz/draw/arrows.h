/* Arrows. A send has a plain head, a one-sided write a double one, and a read a hollow one with a
 * ring at its tail. One bar across the shaft marks a message between hosts, and two between
 * switches. What is found by probing is dotted, and what never arrived is dashed. */
#pragma once

#include "viz/draw/painter/painter.h"
#include "viz/draw/route.h"
#include "viz/teaching/prediction.h"

typedef struct {
    MvVia via;
    MvReach reach;
    bool probed;
    bool lost;
    bool shared; /* The opposite arrow has the same route, so each draws the half by its head. */
    bool faded;
    bool marked;
    bool plain;    /* among so many that only its line is drawn */
    bool is_guess; /* A wrong one is crossed out, and a missed one is dashed. */
    MvVerdict verdict;
} MvArrowStyle;

MvArrowStyle mv_message_style(const MvTrace *trace, uint32_t index);

static inline MvArrowStyle mv_guess_style(MvVerdict verdict)
{
    return (MvArrowStyle){.is_guess = true, .verdict = verdict};
}

static inline bool mv_arrow_is_dashed(MvArrowStyle style)
{
    return style.lost || (style.is_guess &&
                          (style.verdict == MV_GUESS_WRONG || style.verdict == MV_GUESS_MISSED));
}

/* `marks` is as in an MvFrame. */
bool mv_is_marked(const GArray *marks, uint32_t message);

/* Lets a click on the route pick a message. */
void mv_add_route_hit_region(MvPainter *painter, const MvRoute *route, uint32_t message);

void mv_draw_route(MvPainter *painter, const MvRoute *route, MvColour colour, double line_width);
void mv_draw_arrow(MvPainter *painter, const MvRoute *route, MvArrowStyle style, double line_width);
/* A line with a head, which the legend does not list. */
void mv_draw_plain_arrow(MvPainter *painter, const MvRoute *route, MvColour colour,
                         double line_width);

enum { MV_MAX_LANES = 5 };

/* Between messages that run side by side. */
static inline double mv_lane_width(double line_width)
{
    return MAX(line_width * 2.2, 3);
}

static inline double mv_shared_link_width(int load, double line_width)
{
    return mv_lane_width(line_width) * (MIN(load, MV_MAX_LANES) + 1.5);
}

/* A band under a link that `load` messages use at once. */
void mv_draw_shared_link(MvPainter *painter, const MvRoute *route, int load, double line_width);
MvColour mv_arrow_colour(const MvPalette *palette, MvArrowStyle style);

static inline double mv_arrow_head_length(double line_width)
{
    return 3.5 + 3.4 * line_width;
}
