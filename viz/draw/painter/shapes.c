/* Rectangles, plain or rounded, which most of a figure is made of. */
#include "viz/draw/painter/painter-private.h"
#include "viz/draw/painter/painter.h"

void mv_painter_rect(MvPainter *painter, MvRect rect, MvColour fill)
{
    mv_painter_rect_path(painter, mv_snap_to_pixels(rect));
    mv_painter_fill(painter, fill);
}

/* To fill whole pixels is many times as fast as to stroke. */
static void fill_border(MvPainter *painter, MvRect outer, MvColour border, double line_width)
{
    MvRect inner = mv_rect_grow(outer, -line_width);

    mv_painter_rect_path(painter, (MvRect){outer.left, outer.top, outer.right, inner.top});
    mv_painter_rect_path(painter, (MvRect){outer.left, inner.top, inner.left, inner.bottom});
    mv_painter_rect_path(painter, (MvRect){inner.right, inner.top, outer.right, inner.bottom});
    mv_painter_rect_path(painter, (MvRect){outer.left, inner.bottom, outer.right, outer.bottom});
    mv_painter_fill(painter, border);
}

void mv_painter_outline(MvPainter *painter, MvRect rect, double radius, MvColour border,
                        double line_width)
{
    rect = mv_snap_to_pixels(rect);
    if (radius <= 0 && !mv_is_dashed(painter->dash)) {
        fill_border(painter, rect, border, line_width);
        return;
    }
    mv_painter_rounded_path(painter, mv_rect_grow(rect, -line_width / 2), radius);
    mv_painter_stroke(painter, border, line_width);
}

void mv_painter_rounded_path(MvPainter *painter, MvRect rect, double radius)
{
    radius = MIN(radius, MIN(mv_rect_width(rect), mv_rect_height(rect)) / 2);
    if (radius <= 0) {
        mv_painter_rect_path(painter, rect);
        return;
    }
    mv_painter_arc(painter, (MvPoint){rect.right - radius, rect.top + radius}, radius, -G_PI_2, 0);
    mv_painter_arc(painter, (MvPoint){rect.right - radius, rect.bottom - radius}, radius, 0,
                   G_PI_2);
    mv_painter_arc(painter, (MvPoint){rect.left + radius, rect.bottom - radius}, radius, G_PI_2,
                   G_PI);
    mv_painter_arc(painter, (MvPoint){rect.left + radius, rect.top + radius}, radius, G_PI,
                   3 * G_PI_2);
    mv_painter_close_path(painter);
}

/* A solid border is what shows of a larger box behind. That too is faster than a stroke. */
void mv_painter_box(MvPainter *painter, MvRect rect, double radius, MvColour fill, MvColour border,
                    double line_width)
{
    bool is_dashed = mv_is_dashed(painter->dash);

    rect = mv_snap_to_pixels(rect);
    mv_painter_rounded_path(painter, rect, radius > 0 ? radius + line_width / 2 : 0);
    mv_painter_fill(painter, is_dashed ? fill : border);
    if (is_dashed) {
        mv_painter_outline(painter, rect, radius, border, line_width);
    } else if (fill != border && MIN(mv_rect_width(rect), mv_rect_height(rect)) > 2 * line_width) {
        mv_painter_rounded_path(painter, mv_rect_grow(rect, -line_width), radius - line_width / 2);
        mv_painter_fill(painter, fill);
    }
}
