/* How large the cards are in one frame, and where their cells go. */
#pragma once

#include "viz/draw/graph/scene.h"

/* Sets the scene's `shape`, and gives each card its size. */
void mv_shape_cards(MvScene *scene, MvPainter *painter);

/* The part of a card below its header. */
MvRect mv_card_body(const MvScene *scene, MvRect card);

/* Where a rank's cell is; `index` is as in mv_cells_of_rank(). Returns false if its card leaves
 * that cell out. */
bool mv_card_cell(const MvScene *scene, int rank, int index, MvRect *rect);
