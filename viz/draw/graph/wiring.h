/* One frame's lines: the layout's edges, and a route for each of the step's messages. In a
 * network a message follows its links, and those that several share are marked. */
#pragma once

#include "viz/draw/graph/scene.h"
#include "viz/draw/graph/used-links.h"

typedef struct {
    MvLink link; /* A guess has no message. */
    MvRoute route;
    MvArrowStyle style;
    bool has_opposite;
} MvArrow;

typedef struct {
    MvRoute route;
    int load; /* Above 1, this is no edge but the band under a shared link's lanes. */
    bool is_hidden;
    MvLinkUse use;
} MvWire;

typedef struct {
    GArray *wires;
    GArray *arrows; /* the faded ones first */
    double line_width;
    bool is_bold; /* In the cube, the tree's edges stand out from the others. */
} MvWiring;

/* If `focus_rank` has messages in this step, the others fade. */
MvWiring mv_wiring_new(const MvScene *scene, int focus_rank);
void mv_wiring_clear(MvWiring *wiring);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvWiring, mv_wiring_clear)

void mv_draw_wires(const MvWiring *wiring, MvPainter *painter);
void mv_draw_arrows(const MvWiring *wiring, MvPainter *painter);
