/* The small labels on links, and on the root. */
#pragma once

#include "viz/draw/graph/labeller.h"

/* How many messages share a link. Later labels keep off such links. */
void mv_label_loads(const MvLabeller *labeller);

/* The earlier steps that used each link, as in the figures of textbooks. */
void mv_label_earlier_steps(const MvLabeller *labeller);

void mv_label_root(const MvLabeller *labeller);
