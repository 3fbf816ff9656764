/* The marks that only charts have. A chart and the legend draw them with the same functions. */
#pragma once

#include "viz/draw/arrows.h"

/* The background of the step that is on show. */
void mv_draw_current_step(MvPainter *painter, MvRect rect);

/* Bars in a rank's lane. */
void mv_draw_active_bar(MvPainter *painter, MvRect bar);
void mv_draw_wait_bar(MvPainter *painter, MvRect bar);
void mv_draw_call_bar(MvPainter *painter, MvRect bar);

/* A square of the matrix, with `share` of the most bytes that any has. */
void mv_draw_traffic(MvPainter *painter, MvRect rect, double share);

/* Around what this step wrote or sent. */
void mv_draw_new_frame(MvPainter *painter, MvRect rect);

/* Where a chart has no arrows, this frame marks a highlighted message or a guess. */
void mv_draw_styled_frame(MvPainter *painter, MvRect rect, MvArrowStyle style);

/* `item` must be one of those that the functions above note. */
void mv_draw_chart_sample(MvPainter *painter, MvLegendItem item, MvRect box);
