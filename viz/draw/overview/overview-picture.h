/* Where a program's time went: a lane for each rank, under a time axis and the program's loops. */
#pragma once

#include "viz/draw/overview/overview-frame.h"
#include "viz/draw/painter/painter.h"

/* In a narrow frame, the legend takes up to two more lines of this height, below the frame. */
#define MV_OVERVIEW_LEGEND_LINE 20.0

/* The cost grows with the pixels, and hardly with the number of calls. */
void mv_draw_overview(MvPainter *painter, const MvOverviewFrame *frame);
