#include "viz/draw/charts/samples.h"

void mv_draw_current_step(MvPainter *painter, MvRect rect)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_note(painter, MV_LEGEND_CURRENT_STEP);
    mv_painter_box(painter, rect, 3, mv_colour_mix(palette->paper, palette->accent, 0.1),
                   mv_colour_mix(palette->paper, palette->accent, 0.6), 1);
}

void mv_draw_active_bar(MvPainter *painter, MvRect bar)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_note(painter, MV_LEGEND_ACTIVE_BAR);
    mv_painter_rect(painter, bar,
                    mv_colour_mix(palette->paper, palette->state[MV_STATE_HOLDING], 0.22));
}

/* It has a line through it, since colour is never the only cue. */
void mv_draw_wait_bar(MvPainter *painter, MvRect bar)
{
    const MvPalette *palette = mv_painter_palette(painter);
    double y = mv_rect_centre(bar).y;

    mv_painter_note(painter, MV_LEGEND_WAIT_BAR);
    mv_painter_rect(painter, bar, palette->shared_link);
    if (mv_rect_height(bar) >= 6)
        mv_painter_rect(painter, (MvRect){bar.left, y - 1, bar.right, y + 1},
                        palette->state[MV_STATE_SENDING]);
}

void mv_draw_call_bar(MvPainter *painter, MvRect bar)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_note(painter, MV_LEGEND_CALL_BAR);
    mv_painter_rect(painter, bar, mv_state_fill(palette, MV_STATE_IN_BARRIER));
    mv_painter_outline(painter, bar, 0, palette->state[MV_STATE_IN_BARRIER], 1);
}

void mv_draw_traffic(MvPainter *painter, MvRect rect, double share)
{
    const MvPalette *palette = mv_painter_palette(painter);

    mv_painter_note(painter, MV_LEGEND_TRAFFIC);
    mv_painter_rect(
        painter, rect,
        mv_colour_mix(palette->paper, palette->state[MV_STATE_HOLDING], 0.15 + 0.6 * share));
}

void mv_draw_new_frame(MvPainter *painter, MvRect rect)
{
    mv_painter_note(painter, MV_LEGEND_NEW);
    mv_painter_outline(painter, rect, 0, mv_painter_palette(painter)->ink,
                       MIN(mv_rect_width(rect), mv_rect_height(rect)) >= 20 ? 2 : 1);
}

void mv_draw_styled_frame(MvPainter *painter, MvRect rect, MvArrowStyle style)
{
    mv_painter_note(painter, style.is_guess ? MV_LEGEND_FIRST_GUESS + (unsigned)style.verdict
                                            : MV_LEGEND_MARKED);
    mv_painter_set_dash(painter, mv_arrow_is_dashed(style) ? (MvDash){3, 6} : MV_SOLID);
    mv_painter_outline(painter, rect, 2, mv_arrow_colour(mv_painter_palette(painter), style), 3.5);
    mv_painter_set_dash(painter, MV_SOLID);
}

void mv_draw_chart_sample(MvPainter *painter, MvLegendItem item, MvRect box)
{
    MvRect bar = {box.left, box.top + 4, box.right, box.bottom - 4};
    double middle = mv_rect_centre(box).x;

    switch (item) {
    case MV_LEGEND_CURRENT_STEP:
        mv_draw_current_step(painter, box);
        break;
    case MV_LEGEND_ACTIVE_BAR:
        mv_draw_active_bar(painter, bar);
        break;
    case MV_LEGEND_WAIT_BAR:
        mv_draw_wait_bar(painter, bar);
        break;
    case MV_LEGEND_CALL_BAR:
        mv_draw_call_bar(painter, bar);
        break;
    default:
        mv_draw_traffic(painter, (MvRect){box.left, box.top, middle, box.bottom}, 0.2);
        mv_draw_traffic(painter, (MvRect){middle, box.top, box.right, box.bottom}, 1);
    }
}
