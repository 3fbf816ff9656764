#pragma once

#include "scene.h"

/* Behind the cube view's cards: the cube's other edges, and a tint for each subtree of the root. */
void mv_draw_subtrees(const MvScene *scene, const MvPen *pen);
