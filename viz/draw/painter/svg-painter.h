/* Draws into pieces of SVG markup for a web page, with text that stays text.
 *
 * Each piece is written relative to its own corner, so that equal shapes have equal markup. Each
 * colour is a CSS variable, so that one drawing serves the light and the dark style. */
#pragma once

#include "viz/draw/painter/painter.h"

typedef struct {
    char *markup;
    int x; /* Both are 0 for markup that only opens or closes a group. */
    int y;
    const void *subject; /* of an object, or NULL */
} MvSvgItem;

typedef struct MvSvg MvSvg;

/* It may be called twice, and must then draw the same. */
typedef void (*MvSvgDraw)(MvPainter *painter, MvPoint size, void *data);

MvSvg *mv_svg_new(const char *font_family);
void mv_svg_free(MvSvg *svg);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvSvg, mv_svg_free)

/* Returns MvSvgItem records from the bottom up. They last until the next call. */
const GArray *mv_svg_draw(MvSvg *svg, MvSvgDraw draw, MvPoint size, void *data);

/* Appends a CSS declaration for each colour that has been drawn with. */
void mv_svg_append_colours(const MvSvg *svg, bool dark, GString *css);
