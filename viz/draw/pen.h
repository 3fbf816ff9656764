/* Text and simple shapes on a cairo context. Text is never read as markup. */
#pragma once

#include <pango/pangocairo.h>

#include "geometry.h"
#include "palette.h"

typedef struct {
    cairo_t *cr;
    const MvPalette *palette;
    PangoLayout *text;
    PangoFontDescription *font;
} MvPen;

MvPen mv_pen_new(cairo_t *cr, const MvPalette *palette, const char *font_family);
void mv_pen_clear(MvPen *pen);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvPen, mv_pen_clear)

/* Takes up one line of text, `size` pixels high, and returns its width. */
double mv_pen_take_text(const MvPen *pen, const char *text, double size, bool bold);

/* Takes up text at the largest size from `size` down at which it fits in a box, on several lines
 * if it must and `may_wrap`. What does not fit at `min_size` is shortened with "…". */
void mv_pen_fit_text(const MvPen *pen, const char *text, MvPoint box, double size, double min_size,
                     bool may_wrap);

MvPoint mv_pen_text_size(const MvPen *pen);

/* Draws the text in hand. `alignment` is the fraction of its width that lies left of `at`. */
void mv_pen_draw_text(const MvPen *pen, MvPoint at, double alignment, MvColour colour);

void mv_pen_rounded_path(const MvPen *pen, MvRect rect, double radius);
void mv_pen_box(const MvPen *pen, MvRect rect, double radius, MvColour fill, MvColour border,
                double line_width);
