/* Finds places for one frame's labels, so that none covers another or a card. */
#pragma once

#include "viz/draw/graph/wiring.h"

typedef struct {
    const MvScene *scene;
    const MvWiring *wiring;
    MvPainter *painter;
    GArray *taken; /* MvRect */
    double size;   /* of the small labels: step numbers, loads and captions */
} MvLabeller;

/* The cards, the junctions and the arrows' heads are taken from the start. */
MvLabeller mv_labeller_new(const MvScene *scene, const MvWiring *wiring, MvPainter *painter);
void mv_labeller_clear(MvLabeller *labeller);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvLabeller, mv_labeller_clear)

void mv_labeller_take(const MvLabeller *labeller, MvRect rect);

/* These take the place that they find, and return false if there is none. */
bool mv_place_here(const MvLabeller *labeller, MvRect place);
bool mv_place_by_card(const MvLabeller *labeller, MvRect card, MvPoint size, MvRect *place);

/* Where along a route a label may go, as fractions of its length. */
typedef struct {
    double earliest;
    double favourite;
    double furthest; /* to the side: 0 is on the route, 1 touches it, and more is away from it */
} MvLabelRange;

bool mv_place_on_route(const MvLabeller *labeller, const MvRoute *route, MvLabelRange range,
                       MvPoint size, MvRect *place);
