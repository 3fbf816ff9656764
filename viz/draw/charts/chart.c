#include "viz/draw/charts/chart.h"

#include "analysis/text/describe.h"
#include "viz/draw/glyphs.h"

#define LINE (MV_CHART_TEXT * 1.5)
#define RIGHT_MARGIN 16.0
#define TICK_SPACING 90.0 /* at least */

enum { CLASSROOM_RANKS = 64 };

static MvChartRange find_span(double low, double high, double pitch, int64_t n, double thinnest)
{
    int64_t stride = 1;

    while ((double)stride * pitch < thinnest && stride < n)
        stride *= 2;
    return (MvChartRange){(int64_t)CLAMP(floor(low / pitch), 0, (double)n) / stride * stride,
                          (int64_t)CLAMP(ceil(high / pitch - 1e-6), 0, (double)n), stride};
}

MvChartRange mv_chart_columns(const MvView *view, double start, int64_t n, double thinnest)
{
    double x = mv_view_point(view, (MvPoint){start, 0}).x;

    return find_span(view->screen.left - x, view->screen.right - x, view->pitch.x, n, thinnest);
}

MvChartRange mv_chart_rows(const MvView *view, int64_t n, double thinnest)
{
    return find_span(view->screen.top - view->origin.y, view->screen.bottom - view->origin.y,
                     view->pitch.y, n, thinnest);
}

double mv_chart_thinnest(int n_ranks, double usual)
{
    return n_ranks <= CLASSROOM_RANKS ? 4 : usual;
}

static double label_width(int n_ranks)
{
    return 34 + 8.5 * floor(log10(MAX(n_ranks - 1, 1)) + 1);
}

MvRect mv_chart_margins(int n_ranks)
{
    return (MvRect){label_width(n_ranks) + 12, 2 * LINE + 6, RIGHT_MARGIN, 2 * LINE + 6};
}

static MvRect cut_to(MvRect rect, MvRect limit)
{
    return (MvRect){
        CLAMP(rect.left, limit.left, limit.right), CLAMP(rect.top, limit.top, limit.bottom),
        CLAMP(rect.right, limit.left, limit.right), CLAMP(rect.bottom, limit.top, limit.bottom)};
}

MvRect mv_chart_rect(const MvView *view, MvRect units)
{
    return cut_to(mv_view_rect(view, units), mv_rect_grow(view->screen, 8));
}

MvRect mv_chart_visible(const MvView *view, MvRect rect)
{
    return cut_to(rect, view->screen);
}

static void draw_label(MvPainter *painter, const MvPlayback *playback, const MvFrame *frame,
                       int rank, MvRect box, bool in_colour)
{
    const MvPalette *palette = mv_painter_palette(painter);
    double y = mv_rect_centre(box).y;
    char text[MV_NUMBER_TEXT_SIZE];

    if (in_colour)
        mv_painter_box(
            painter,
            mv_rect_around(mv_rect_centre(box), mv_rect_width(box), MIN(mv_rect_height(box), 24)),
            4, mv_rank_fill(palette, rank, playback->trace->n_ranks), palette->paper, 1);
    mv_format_integer(rank, text);
    mv_painter_set_text(painter, text, MV_CHART_TEXT, true);
    mv_painter_draw_text(painter, (MvPoint){box.right - 22, y}, 1, palette->ink);
    mv_draw_glyph(painter, mv_playback_state(playback, rank, frame->moment),
                  (MvPoint){box.right - 11, y}, 11);
}

void mv_draw_rows(MvPainter *painter, const MvPlayback *playback, const MvFrame *frame,
                  const MvView *view, const int *order, bool in_colour)
{
    int n_ranks = playback->trace->n_ranks;
    double left = view->screen.left - label_width(n_ranks) - 4;
    MvChartRange rows = mv_chart_rows(view, n_ranks, 4);
    int64_t labelled = mv_chart_rows(view, n_ranks, MV_CHART_LINE).stride;

    mv_draw_heading(painter, view, -HUGE_VAL, -HUGE_VAL, 1, _("Rank"), false);
    for (int64_t row = rows.first; row < rows.end; row += rows.stride) {
        int rank = order != NULL ? order[row] : (int)row;
        MvRect band = mv_chart_rect(view, (MvRect){0, (double)row, 0, (double)(row + rows.stride)});
        double y = mv_view_point(view, (MvPoint){0, (double)row + 0.5}).y;
        MvRect box = {left, y - MAX(view->pitch.y, LINE - 4) / 2, view->screen.left - 4,
                      y + MAX(view->pitch.y, LINE - 4) / 2};

        mv_painter_add_hit_region(
            painter, (MvRect){left, band.top, view->screen.right, band.bottom}, mv_pick_rank(rank));
        if (row % labelled == 0 && y >= view->screen.top && y <= view->screen.bottom)
            draw_label(painter, playback, frame, rank, box, in_colour);
        if (rank == frame->selected || rank == frame->hovered)
            mv_painter_outline(
                painter, (MvRect){left - 2, band.top, view->screen.right + 3, band.bottom}, 4,
                mv_painter_palette(painter)->accent, rank == frame->selected ? 2 : 1);
    }
}

double mv_heading_y(const MvView *view, int line)
{
    return view->screen.top - LINE * (line + 0.6);
}

void mv_draw_heading(MvPainter *painter, const MvView *view, double left, double right, int line,
                     const char *text, bool bold)
{
    const MvPalette *palette = mv_painter_palette(painter);
    MvRect box = mv_chart_rect(view, (MvRect){left, 0, right, 0});
    MvPoint at = {mv_rect_centre(box).x, mv_heading_y(view, line)};
    double width = mv_painter_set_text(painter, text, MV_CHART_TEXT, bold);

    if (isinf(left))
        mv_painter_draw_text(painter, at, 1, palette->faint_ink);
    else if (at.x >= view->screen.left && at.x <= view->screen.right &&
             (bold || at.x + width / 2 <= view->screen.right + RIGHT_MARGIN))
        mv_painter_draw_text(painter, at, 0.5, bold ? palette->ink : palette->faint_ink);
}

void mv_draw_numbers(MvPainter *painter, const MvView *view, double start, int64_t n, int64_t first,
                     int64_t step)
{
    double width = 8 * log10((double)(first + n * step)) + 14;
    MvChartRange columns = mv_chart_columns(view, start, n, width);
    char text[MV_NUMBER_TEXT_SIZE];

    for (int64_t i = columns.first; i < columns.end && (double)n * view->pitch.x >= width / 2;
         i += columns.stride) {
        mv_format_integer(first + i * step, text);
        if (columns.stride == 1 || (double)(n - i) * view->pitch.x >= width / 2)
            mv_draw_heading(painter, view, start + (double)i, start + (double)i + 1, 0, text,
                            false);
    }
}

void mv_draw_rule(MvPainter *painter, const MvView *view, double unit)
{
    const MvPalette *palette = mv_painter_palette(painter);
    double x = mv_chart_rect(view, (MvRect){unit, 0, unit, 0}).left;

    mv_painter_rect(painter, (MvRect){x, view->screen.top, x + 1, view->screen.bottom},
                    mv_colour_mix(palette->paper, palette->edge, 0.5));
}

/* Ticks come at 1, 2 or 5 times a power of ten. Deep in a long run, they count from the first. */
void mv_draw_time_axis(MvPainter *painter, const MvView *view, const MvTrace *trace,
                       double units_per_time)
{
    double pixels_per_time = view->pitch.x * units_per_time;
    double least = TICK_SPACING / pixels_per_time;
    double decade = pow(10, floor(log10(least)));
    double tick = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
    double first =
        ceil((view->screen.left - view->origin.x) / pixels_per_time / tick - 1e-6) * tick;
    bool is_relative = first > 50 * tick;

    for (int i = 0; i * TICK_SPACING <= mv_rect_width(view->screen); i++) {
        double cell = (first + i * tick) * units_per_time;
        if (!(mv_view_point(view, (MvPoint){cell, 0}).x <= view->screen.right))
            break;

        g_autofree char *time =
            mv_describe_time(trace, fabs(i * tick + (is_relative && i > 0 ? 0 : first)));
        g_autofree char *text = g_strconcat(is_relative && i > 0 ? "+" : "", time, NULL);
        mv_draw_rule(painter, view, cell);
        mv_draw_heading(painter, view, cell, cell, 0, text, false);
    }
}

void mv_draw_caption(MvPainter *painter, const MvFrame *frame, const MvView *view, const char *text)
{
    mv_painter_paragraph(
        painter, text, (MvRect){12, view->screen.bottom + 6, frame->width - 12, frame->height},
        MV_CHART_TEXT - 1, MV_ALIGN_CENTRE, mv_painter_palette(painter)->faint_ink);
}

void mv_draw_chart_arrow(MvPainter *painter, const MvView *view, MvPoint from, MvPoint to,
                         MvArrowStyle style, int64_t message)
{
    MvRoute route = mv_route_straight(mv_view_point(view, from), mv_view_point(view, to));

    mv_draw_arrow(painter, &route, style, CLAMP(view->pitch.y / 26, 1, 2));
    if (message >= 0)
        mv_add_route_hit_region(painter, &route, (uint32_t)message);
}

void mv_draw_guesses(MvPainter *painter, const MvFrame *frame, const MvView *view, double left,
                     double right)
{
    for (guint i = 0; i < mv_frame_n_guesses(frame); i++) {
        MvGuess guess = g_array_index(frame->guesses, MvGuess, i);

        mv_draw_chart_arrow(painter, view, (MvPoint){left, guess.from + 0.5},
                            (MvPoint){right, guess.to + 0.5}, mv_guess_style(guess.verdict), -1);
    }
}
