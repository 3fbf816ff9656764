/* The reads that wait at a rank, as tickets above its card. Each goes when its turn comes. */
#pragma once

#include "viz/draw/graph/labeller.h"

/* Returns a double for each message in a queue: how far it has got, from 0 to 1 during its turn. */
GHashTable *mv_draw_queues(const MvLabeller *labeller);
