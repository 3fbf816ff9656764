/* What a backend provides. Only the files in this folder include this header.
 *
 * The painter builds the paths and lays out the text, so a backend gets both ready-made. */
#pragma once

#include <pango/pango.h>

#include "viz/draw/painter/path.h"
#include "viz/draw/palette.h"
#include "viz/draw/strokes.h"

typedef struct MvPainter MvPainter;

/* `self` is the backend's own data. The rules are those in painter.h. */
typedef struct {
    void (*fill)(void *self, MvPath path, MvColour colour);
    void (*stroke)(void *self, MvPath path, MvColour colour, double line_width, MvDash dash);
    /* `corner` is the top left of the layout. */
    void (*draw_text)(void *self, PangoLayout *text, MvPoint corner, MvColour colour);
    void (*begin_clip)(void *self, MvPath path);
    void (*end_clip)(void *self);
    void (*begin_transform)(void *self, MvPoint origin, double angle, double scale);
    void (*end_transform)(void *self);
    void (*reduce_antialias)(void *self, MvAntialias antialias);           /* may be NULL */
    void (*begin_object)(void *self, MvPoint corner, const void *subject); /* may be NULL */
    void (*end_object)(void *self);                                        /* may be NULL */
    void (*free)(void *self);
} MvPainterBackend;

/* The backend makes the layout, because letters have other widths on a screen than on paper. The
 * painter owns `self` and `text` from now on. */
MvPainter *mv_painter_new(const MvPainterBackend *backend, void *self, PangoLayout *text,
                          const MvPalette *palette, const char *font_family);

static inline bool mv_is_dashed(MvDash dash)
{
    return dash.off > 0;
}
