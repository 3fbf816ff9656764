#pragma once

#include "pen.h"
#include "plot.h"

void mv_draw_plot(const MvPen *pen, const MvPlot *plot, double width, double height);
