/* A backend of the painter that draws nothing. A test replaces the calls that it wants to see. */
#pragma once

#include <pango/pangocairo.h>

#include "viz/draw/painter/backend.h"
#include "viz/draw/painter/painter.h"

static inline void skip_fill(void *self, MvPath path, MvColour colour)
{
}

static inline void skip_stroke(void *self, MvPath path, MvColour colour, double line_width,
                               MvDash dash)
{
}

static inline void skip_text(void *self, PangoLayout *text, MvPoint corner, MvColour colour)
{
}

static inline void skip_clip(void *self, MvPath path)
{
}

static inline void skip_transform(void *self, MvPoint origin, double angle, double scale)
{
}

static inline void skip(void *self)
{
}

static const MvPainterBackend idle_backend = {.fill = skip_fill,
                                              .stroke = skip_stroke,
                                              .draw_text = skip_text,
                                              .begin_clip = skip_clip,
                                              .end_clip = skip,
                                              .begin_transform = skip_transform,
                                              .end_transform = skip,
                                              .free = skip};

/* The backend must outlive the painter. */
static inline MvPainter *new_test_painter(const MvPainterBackend *backend, void *self)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    PangoLayout *layout = pango_layout_new(context);

    g_object_unref(context);
    return mv_painter_new(backend, self, layout, mv_palette(false), "Cantarell,sans");
}
