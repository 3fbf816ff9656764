#pragma once

#include "viz/draw/graph/labeller.h"

/* Behind the cube view's cards: the cube's other edges, and a shade round each subtree of the root.
 */
void mv_draw_subtrees(const MvScene *scene, MvPainter *painter);

/* Their orders, which go over the lines. */
void mv_label_subtrees(const MvLabeller *labeller);
