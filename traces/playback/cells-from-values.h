/* The cells of a check's trace. It has no ranges, but each value shows which element it is and
 * whose inputs it holds (traces/format/labelled-values.h). */
#pragma once

#include "traces/playback/cell-table.h"

/* NULL unless the inputs were labelled, and every message's values are on record in full. */
MvCells *mv_cells_from_values(const MvPlayback *playback);
