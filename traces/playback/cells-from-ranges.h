/* Follows the pieces through the ranges of a trace. It needs no algorithm and no values. */
#pragma once

#include "traces/playback/cell-table.h"

/* NULL if the trace has no buffers, moves no data, or is too large to show as cells. */
MvCells *mv_cells_from_ranges(const MvPlayback *playback);
