#pragma once

#include "analysis/plot.h"
#include "viz/draw/painter/painter.h"

void mv_draw_plot(MvPainter *painter, const MvPlot *plot, double width, double height);

/* For a narrow screen. The names are not beside the curves, but in a key below `height`. */
void mv_draw_plot_with_key(MvPainter *painter, const MvPlot *plot, double width, double height);
double mv_plot_key_height(const MvPlot *plot);
