/* Makes the layout of a trace in a view, with the arrangement that suits them. */
#pragma once

#include "viz/draw/graph/places.h"

MvLayout *mv_layout_new(const MvTrace *trace, MvViewKind view);
/* The same for a picture with cards. It has one part, or two for a double tree; those lie side by
 * side. Returns how many. */
enum { MV_MAX_PARTS = 2 };
int mv_layouts_for_cards(const MvPlayback *playback, MvViewKind view,
                         MvLayout *parts[MV_MAX_PARTS]);

void mv_layout_free(MvLayout *layout);

/* Moves the cube's ranks part of the way to their places in the tree. */
void mv_layout_unfold(MvLayout *layout, double unfolding);
