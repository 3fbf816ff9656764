/* A shape for each state, so that colour is never the only cue. They need no font. */
#pragma once

#include "viz/draw/painter/painter.h"

void mv_draw_glyph(MvPainter *painter, MvState state, MvPoint centre, double size);

/* A small card with a glyph, as in the legend. */
void mv_draw_swatch(MvPainter *painter, MvState state, MvRect rect);

/* For a picture whose colours stand for ranks. Until the figure ends, a state shows only by its
 * glyph and by how dark its border is. */
void mv_use_plain_states(MvPainter *painter);

/* Small labels with a shape of their own: the steps that used a link, and a read in a queue. */
void mv_draw_step_numbers(MvPainter *painter, const char *text, MvRect rect, double size);
void mv_draw_ticket(MvPainter *painter, const char *text, MvRect rect, double size, bool is_served);

/* A node of a network that is no rank. */
void mv_draw_junction(MvPainter *painter, MvRect rect, double radius);
