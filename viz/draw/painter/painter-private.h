/* The inside of a painter, for painter.c, shapes.c and text.c. */
#pragma once

#include "viz/draw/legend-items.h"
#include "viz/draw/painter/backend.h"

struct MvPainter {
    const MvPainterBackend *backend;
    void *self; /* the backend's data */
    const MvPalette *palette;
    MvPath path;
    int path_capacity;
    MvDash dash;
    PangoLayout *text; /* that is set: `own_text`, or one of the `labels` */
    PangoLayout *own_text;
    GHashTable *labels; /* from a size, a weight and a short text to its layout */
    PangoFontDescription *font;
    GArray *hit_regions; /* MvHitRegion, or NULL */
    MvLegendSet notes;
};

/* An edge between two pixels would be blurred. */
static inline MvRect mv_snap_to_pixels(MvRect rect)
{
    return (MvRect){round(rect.left), round(rect.top), round(rect.right), round(rect.bottom)};
}
