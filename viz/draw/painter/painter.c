/* Builds paths and hands them to the backend, and collects hit regions. */
#include "viz/draw/painter/painter.h"
#include "viz/draw/painter/painter-private.h"

MvPainter *mv_painter_new(const MvPainterBackend *backend, void *self, PangoLayout *text,
                          const MvPalette *palette, const char *font_family)
{
    MvPainter painter = {backend,
                         self,
                         palette,
                         .text = text,
                         .own_text = text,
                         .labels =
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref),
                         .font = pango_font_description_new()};

    pango_font_description_set_family(painter.font, font_family);
    pango_layout_set_wrap(text, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_alignment(text, PANGO_ALIGN_CENTER);
    pango_layout_set_auto_dir(text, FALSE);
    return g_memdup2(&painter, sizeof painter);
}

void mv_painter_free(MvPainter *painter)
{
    g_hash_table_unref(painter->labels);
    g_object_unref(painter->own_text);
    pango_font_description_free(painter->font);
    painter->backend->free(painter->self);
    g_free(painter->path.parts);
    g_free(painter);
}

const MvPalette *mv_painter_palette(const MvPainter *painter)
{
    return painter->palette;
}

void mv_painter_set_palette(MvPainter *painter, const MvPalette *palette)
{
    painter->palette = palette;
}

/* Returns the new part, for the caller to fill in. A frame can have 100,000 of them, so this avoids
 * the checks and the copy that a GArray would make. */
static MvPathPart *add_part(MvPainter *painter, MvPathPartKind kind)
{
    MvPath *path = &painter->path;

    if (path->n_parts == painter->path_capacity) {
        painter->path_capacity = MAX(2 * painter->path_capacity, 16);
        path->parts = g_renew(MvPathPart, path->parts, (gsize)painter->path_capacity);
    }
    path->parts[path->n_parts].kind = kind;
    return &path->parts[path->n_parts++];
}

/* Empties the painter's path. The result is valid until the next part is added. */
static MvPath take_path(MvPainter *painter)
{
    MvPath path = painter->path;

    painter->path.n_parts = 0;
    return path;
}

void mv_painter_move_to(MvPainter *painter, double x, double y)
{
    add_part(painter, MV_PATH_MOVE)->point = (MvPoint){x, y};
}

void mv_painter_line_to(MvPainter *painter, double x, double y)
{
    add_part(painter, painter->path.n_parts > 0 ? MV_PATH_LINE : MV_PATH_MOVE)->point =
        (MvPoint){x, y};
}

void mv_painter_arc(MvPainter *painter, MvPoint centre, double radius, double from, double to)
{
    add_part(painter, MV_PATH_ARC)->arc = (MvArc){centre, radius, from, to};
}

void mv_painter_rect_path(MvPainter *painter, MvRect rect)
{
    add_part(painter, MV_PATH_RECT)->rect = rect;
}

void mv_painter_close_path(MvPainter *painter)
{
    add_part(painter, MV_PATH_CLOSE);
}

void mv_painter_fill(MvPainter *painter, MvColour colour)
{
    painter->backend->fill(painter->self, take_path(painter), colour);
}

void mv_painter_stroke(MvPainter *painter, MvColour colour, double line_width)
{
    painter->backend->stroke(painter->self, take_path(painter), colour, line_width, painter->dash);
}

void mv_painter_set_dash(MvPainter *painter, MvDash dash)
{
    painter->dash = dash;
}

void mv_painter_begin_clip(MvPainter *painter, MvRect rect)
{
    mv_painter_rect_path(painter, mv_snap_to_pixels(rect));
    painter->backend->begin_clip(painter->self, take_path(painter));
}

void mv_painter_end_clip(MvPainter *painter)
{
    painter->backend->end_clip(painter->self);
}

void mv_painter_begin_transform(MvPainter *painter, MvPoint origin, double angle, double scale)
{
    painter->backend->begin_transform(painter->self, origin, angle, scale);
}

void mv_painter_end_transform(MvPainter *painter)
{
    painter->backend->end_transform(painter->self);
}

void mv_painter_begin_object(MvPainter *painter, MvPoint corner, const void *subject)
{
    if (painter->backend->begin_object != NULL)
        painter->backend->begin_object(painter->self, corner, subject);
}

void mv_painter_end_object(MvPainter *painter)
{
    if (painter->backend->end_object != NULL)
        painter->backend->end_object(painter->self);
}

void mv_painter_reduce_antialias(MvPainter *painter, MvAntialias antialias)
{
    if (painter->backend->reduce_antialias != NULL)
        painter->backend->reduce_antialias(painter->self, antialias);
}

GArray *mv_painter_collect_hit_regions(MvPainter *painter, GArray *hit_regions)
{
    GArray *before = painter->hit_regions;

    painter->hit_regions = hit_regions;
    return before;
}

void mv_painter_add_hit_region(MvPainter *painter, MvRect rect, MvPick pick)
{
    MvHitRegion region = {{rect.left, rect.top}, {rect.right, rect.bottom}, false, pick};

    if (painter->hit_regions != NULL)
        g_array_append_val(painter->hit_regions, region);
}

void mv_painter_add_hit_line(MvPainter *painter, const MvPoint *points, int n_points, MvPick pick)
{
    for (int i = 1; painter->hit_regions != NULL && i < n_points; i++) {
        MvHitRegion region = {points[i - 1], points[i], true, pick};

        g_array_append_val(painter->hit_regions, region);
    }
}

void mv_painter_note(MvPainter *painter, MvLegendItem item)
{
    painter->notes |= mv_legend_bit(item);
}

MvLegendSet mv_painter_take_notes(MvPainter *painter)
{
    MvLegendSet notes = painter->notes;

    painter->notes = 0;
    return notes;
}
