/* Writes what a pen draws as TikZ, with pixels for units. */
#pragma once

#include <pango/pangocairo.h>

typedef enum { MV_TIKZ_FILL, MV_TIKZ_STROKE, MV_TIKZ_CLIP } MvTikzUse;

/* Takes the context's path, colour and line style. A clip lasts until mv_tikz_end_clip. */
void mv_tikz_path(GString *tikz, cairo_t *cr, MvTikzUse use);
void mv_tikz_end_clip(GString *tikz);

/* Takes the layout at the context's current point. */
void mv_tikz_text(GString *tikz, cairo_t *cr, PangoLayout *layout);

/* A document that pdflatex makes one page of. */
char *mv_tikz_document(const char *picture, double width, double height);
