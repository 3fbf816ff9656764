/* Draws nodes: a card for a rank, with as much on it as fits, or a bar for a block of ranks. */
#pragma once

#include "viz/draw/graph/scene.h"

void mv_draw_nodes(const MvScene *scene, MvPainter *painter);
