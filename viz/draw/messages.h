/* Draws the layout's edges, and a step's messages as arrows that carry their payloads. */
#pragma once

#include "scene.h"

void mv_draw_edges(const MvScene *scene, const MvPen *pen);

/* Finds routes for the messages on screen. If `focus_rank` has some, the others fade. */
GArray *mv_route_messages(const MvScene *scene, int focus_rank);
void mv_draw_messages(const MvScene *scene, const MvPen *pen, const GArray *arrows);

/* In flight, a payload is at `progress` of its way. At rest it labels its arrow. */
void mv_draw_payloads(const MvScene *scene, const MvPen *pen, const GArray *arrows,
                      double progress);
