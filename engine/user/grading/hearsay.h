/* What each rank can know of the others when it returns, through what it has received. */
#pragma once

#include "timeline.h"

/* Element rank × n_ranks + other is the last turn of the other's that the rank has heard of,
 * directly or not; or 0. */
uint32_t *mv_find_hearsay(const MvTimeline *timeline);
