/* A barrier's messages are empty. What spreads is the news that a rank has entered, so each rank
 * has one cell, whose contributors are the ranks that it has heard from. */
#pragma once

#include "traces/playback/cell-table.h"

/* NULL unless the trace is a barrier of the catalogue, and small enough to show as cells. */
MvCells *mv_cells_from_signals(const MvPlayback *playback);
