/* What the arrows carry: cells, or text where a trace has none. */
#pragma once

#include "viz/draw/graph/labeller.h"

/* At rest, a payload lies on or by its arrow. All of a frame's have one size: the largest at which
 * each finds a place. In flight, cells travel from their place in one card to that in the other. */
void mv_draw_payloads(const MvLabeller *labeller);
