/* Which of a rank's cells its card shows. */
#pragma once

#include "viz/draw/graph/places.h"

/* Sets the layout's `all_columns` and `held_columns`. */
void mv_choose_columns(MvLayout *layout, const MvCells *cells);

/* A double tree has a tree for each half of the vector. Returns 0 or 1. */
int mv_half_of_piece(const MvCells *cells, int piece);
