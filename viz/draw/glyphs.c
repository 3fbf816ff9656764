#include "viz/draw/glyphs.h"

/* The shapes lie in the square from -1 to 1. */

static void line(MvPainter *painter, double x0, double y0, double x1, double y1)
{
    mv_painter_move_to(painter, x0, y0);
    mv_painter_line_to(painter, x1, y1);
}

/* `direction` is -1 for up and 1 for down. */
static void triangle(MvPainter *painter, double x, double half_width, double direction)
{
    line(painter, x - half_width, -0.8 * direction, x + half_width, -0.8 * direction);
    mv_painter_line_to(painter, x, 0.9 * direction);
    mv_painter_close_path(painter);
}

/* Returns whether the path is to be filled, not stroked. */
static bool trace_glyph(MvPainter *painter, MvState state)
{
    switch (state) {
    case MV_STATE_HOLDING:
        mv_painter_arc(painter, (MvPoint){0, 0}, 0.85, 0, 2 * G_PI);
        return true;
    case MV_STATE_SENDING:
        triangle(painter, 0, 1, -1);
        return true;
    case MV_STATE_RECEIVING:
        triangle(painter, 0, 1, 1);
        return true;
    case MV_STATE_EXCHANGING:
        triangle(painter, -0.5, 0.68, -1);
        triangle(painter, 0.5, 0.68, 1);
        return true;
    case MV_STATE_COMBINING:
        mv_painter_arc(painter, (MvPoint){0, 0}, 0.95, 0, 2 * G_PI);
        line(painter, -0.5, 0, 0.5, 0);
        line(painter, 0, -0.5, 0, 0.5);
        return false;
    case MV_STATE_PROBING:
        mv_painter_arc(painter, (MvPoint){-0.2, -0.2}, 0.55, G_PI_4, 2.25 * G_PI);
        mv_painter_line_to(painter, 0.8, 0.8);
        return false;
    case MV_STATE_IN_BARRIER:
        mv_painter_rect_path(painter, (MvRect){-0.9, -0.7, 0.9, -0.2});
        mv_painter_rect_path(painter, (MvRect){-0.9, 0.2, 0.9, 0.7});
        return true;
    case MV_STATE_FINISHED:
        line(painter, -0.8, 0.1, -0.25, 0.65);
        mv_painter_line_to(painter, 0.8, -0.65);
        return false;
    case MV_STATE_BLOCKED:
        mv_painter_rect_path(painter, (MvRect){-0.75, -0.85, -0.2, 0.85});
        mv_painter_rect_path(painter, (MvRect){0.2, -0.85, 0.75, 0.85});
        return true;
    case MV_STATE_FAILED:
        line(painter, -0.7, -0.7, 0.7, 0.7);
        line(painter, -0.7, 0.7, 0.7, -0.7);
        return false;
    case MV_STATE_MISSING:
        line(painter, -0.7, 0, 0.7, 0);
        return false;
    case MV_STATE_ABSENT:
        line(painter, -0.6, 0.7, 0.6, -0.7);
        return false;
    default:
        mv_painter_arc(painter, (MvPoint){0, 0}, 0.7, 0, 2 * G_PI);
        return false;
    }
}

void mv_draw_glyph(MvPainter *painter, MvState state, MvPoint centre, double size)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_note(painter, mv_legend_state(state));
    mv_painter_begin_transform(painter, centre, 0, size / 2);
    if (trace_glyph(painter, state))
        mv_painter_fill(painter, palette->state[state]);
    else
        mv_painter_stroke(painter, palette->state[state],
                          state == MV_STATE_WAITING || state == MV_STATE_COMBINING ? 0.28 : 0.42);
    mv_painter_end_transform(painter);
}

void mv_draw_swatch(MvPainter *painter, MvState state, MvRect rect)
{
    const MvPalette *palette = mv_painter_palette(painter);
    double size = MIN(mv_rect_width(rect), mv_rect_height(rect));

    mv_painter_box(painter, rect, size / 5, mv_state_fill(palette, state), palette->state[state],
                   1);
    mv_draw_glyph(painter, state, mv_rect_centre(rect), size * 0.58);
}

void mv_use_plain_states(MvPainter *painter)
{
    mv_painter_set_palette(painter, mv_palette_with_plain_states(mv_painter_palette(painter)));
    mv_painter_note(painter, MV_LEGEND_PLAIN_STATES);
}

void mv_draw_step_numbers(MvPainter *painter, const char *text, MvRect rect, double size)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_note(painter, MV_LEGEND_EARLIER_STEP);
    mv_painter_rounded_path(painter, rect, mv_rect_height(rect) / 2);
    mv_painter_fill(painter, palette->faint_ink);
    mv_painter_set_text(painter, text, size, true);
    mv_painter_draw_text(painter, mv_rect_centre(rect), 0.5, palette->paper);
}

void mv_draw_ticket(MvPainter *painter, const char *text, MvRect rect, double size, bool is_served)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_note(painter, MV_LEGEND_QUEUE);
    mv_painter_box(painter, rect, 2, is_served ? palette->paper : palette->shared_link,
                   is_served ? palette->edge : palette->faint_ink, 1);
    mv_painter_set_text(painter, text, size, false);
    mv_painter_draw_text(painter, mv_rect_centre(rect), 0.5,
                         is_served ? palette->edge : palette->ink);
}

void mv_draw_junction(MvPainter *painter, MvRect rect, double radius)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_box(painter, rect, radius, mv_colour_mix(palette->paper, palette->edge, 0.35),
                   palette->edge, 1);
}
