#include "viz/draw/overview/overview-picture.h"

#include "viz/draw/charts/chart.h"
#include "viz/draw/overview/bars.h"
#include "viz/draw/overview/describe-place.h"
#include "viz/draw/overview/marks.h"

#define SMALL_TEXT 12.0
#define NARROWEST_ITERATION 5.0
#define NUMBERED_ITERATION 40.0

static void draw_axis(MvPainter *painter, const MvOverviewFrame *frame,
                      const MvOverviewLayout *layout)
{
    MvView view = layout->view;

    view.origin.x += frame->overview->run.start * view.pitch.x; /* The run starts at 0. */
    view.screen.left -= 0.5; /* So that rounding does not lose that tick. */
    view.screen.top = layout->loops.top - 4;
    view.screen.bottom = layout->view.screen.top;
    mv_draw_time_axis(painter, &view, frame->overview->trace, 1);
}

static void draw_ranks(MvPainter *painter, const MvOverviewFrame *frame,
                       const MvOverviewLayout *layout)
{
    const MvPalette *palette = mv_painter_palette(painter);
    const MvView *view = &layout->view;
    int64_t labelled =
        MAX(mv_chart_rows(view, frame->overview->trace->n_ranks, MV_CHART_TEXT + 2).stride,
            layout->stride);
    double x = view->screen.left - 8;
    char text[MV_NUMBER_TEXT_SIZE];

    mv_painter_set_text(painter, _("Rank"), MV_CHART_TEXT, false);
    mv_painter_draw_text(painter, (MvPoint){x, view->screen.top - 11}, 1, palette->faint_ink);
    for (int rank = layout->first_rank; rank < layout->end_rank; rank += layout->stride) {
        double y = mv_rect_centre(mv_overview_bar(layout, rank, frame->time)).y;

        if (rank % labelled != 0 || y < view->screen.top || y > view->screen.bottom)
            continue;
        mv_format_integer(rank, text);
        mv_painter_set_text(painter, text, MV_CHART_TEXT, true);
        mv_painter_draw_text(painter, (MvPoint){x, y}, 1, palette->ink);
    }
}

static MvRect loop_box(const MvOverviewLayout *layout, MvSpan span)
{
    MvRect box = mv_chart_rect(&layout->view, (MvRect){span.start, 0, span.end, 0});

    return (MvRect){box.left, layout->loops.top + 2, box.right, layout->loops.bottom - 4};
}

static bool draw_text_in(MvPainter *painter, MvRect box, const char *text)
{
    double room = mv_rect_width(box) - 6;
    if (mv_painter_set_text_within(painter, text, SMALL_TEXT, room) > room)
        return false;

    mv_painter_draw_text(painter, mv_rect_centre(box), 0.5, mv_painter_palette(painter)->ink);
    return true;
}

static void draw_iterations(MvPainter *painter, const MvOverview *overview,
                            const MvOverviewLayout *layout, uint32_t loop, MvChartRange shown,
                            bool has_numbers)
{
    for (int64_t i = shown.first; i < shown.end; i++) {
        MvRect box = loop_box(layout, mv_iteration(overview, loop, (uint32_t)i));
        MvRunPlace place = {MV_AT_ITERATION, .row = loop, .iteration = (uint32_t)i};
        g_autofree char *name = has_numbers ? mv_name_place(overview, place) : NULL;
        char number[MV_NUMBER_TEXT_SIZE];

        mv_painter_rect(
            painter,
            (MvRect){box.left, has_numbers ? box.top : box.bottom - 3, box.left + 1, box.bottom},
            mv_painter_palette(painter)->faint_ink);
        mv_format_integer(i + 1, number);
        if (has_numbers && !draw_text_in(painter, box, name) &&
            mv_has_every_iteration(overview, loop))
            draw_text_in(painter, box, number);
    }
}

static void name_loop(MvPainter *painter, const MvOverview *overview, uint32_t loop, MvRect box)
{
    gulong n = (gulong)mv_loop_profile(overview->profile, loop)->n_iterations;
    g_autofree char *name = mv_name_place(overview, (MvRunPlace){MV_AT_LOOP, .row = loop});
    g_autofree char *full =
        g_strdup_printf(ngettext("%s: %lu iteration", "%s: %lu iterations", n), name, n);

    box.bottom -= 2;
    if (mv_loop_profile(overview->profile, loop)->is_estimated || !draw_text_in(painter, box, full))
        draw_text_in(painter, box, name);
}

static void draw_loop(MvPainter *painter, const MvOverviewFrame *frame,
                      const MvOverviewLayout *layout, uint32_t loop)
{
    const MvOverview *overview = frame->overview;
    const MvPalette *palette = mv_painter_palette(painter);
    MvRect box = loop_box(layout, mv_loop_span(overview, loop));
    MvChartRange shown = {mv_iteration_at(overview, loop, frame->time.start),
                          mv_iteration_at(overview, loop, frame->time.end) + 1, 1};
    double each = mv_rect_width(box) / (double)MAX(shown.end - shown.first, 1);

    if (mv_rect_width(box) < 2)
        return;
    mv_painter_box(painter, box, 3, mv_colour_mix(palette->paper, palette->edge, 0.3),
                   palette->edge, 1);
    if (each >= NARROWEST_ITERATION)
        draw_iterations(painter, overview, layout, loop, shown, each >= NUMBERED_ITERATION);
    if (each < NUMBERED_ITERATION)
        name_loop(painter, overview, loop, box);
}

/* While only a part of the run shows, a thin bar says which. */
static void draw_position(MvPainter *painter, const MvOverviewFrame *frame, MvRect screen)
{
    const MvPalette *palette = mv_painter_palette(painter);
    MvSpan run = frame->overview->run;
    double scale = mv_rect_width(screen) / mv_span_length(run);
    MvRect track = {screen.left, screen.bottom + 5, screen.right, screen.bottom + 8};
    MvRect part = track;

    if (mv_span_length(frame->time) > 0.999 * mv_span_length(run))
        return;
    part.left = fmin(screen.left + (frame->time.start - run.start) * scale, screen.right - 6);
    part.right = part.left + fmax(mv_span_length(frame->time) * scale, 6);
    mv_painter_rect(painter, track, mv_colour_mix(palette->paper, palette->edge, 0.5));
    mv_painter_rect(painter, part, palette->accent);
}

static MvRect sample_at(MvPoint at)
{
    return (MvRect){at.x, at.y - 7, at.x + 22, at.y + 7};
}

/* Returns where the next sample goes. */
static MvPoint name_sample(MvPainter *painter, MvPoint at, const char *name)
{
    double width = mv_painter_set_text(painter, name, MV_CHART_TEXT, false);

    at.x = sample_at(at).right + 6;
    mv_painter_draw_text(painter, at, 0, mv_painter_palette(painter)->ink);
    return (MvPoint){at.x + width + 18, at.y};
}

/* On a narrow screen, the legend goes on in another line. */
static MvPoint wrap(MvPainter *painter, MvPoint at, const char *name, double left, double right)
{
    double end = sample_at(at).right + 8 + mv_painter_set_text(painter, name, MV_CHART_TEXT, false);

    return end > right && at.x > left ? (MvPoint){left, at.y + MV_OVERVIEW_LEGEND_LINE} : at;
}

static void draw_legend(MvPainter *painter, const MvOverviewFrame *frame,
                        const MvOverviewLayout *layout)
{
    const MvPalette *palette = mv_painter_palette(painter);
    MvPoint at = {layout->view.screen.left, layout->view.screen.bottom + 24};

    for (int i = 0; i < MV_N_ACTIVITIES - !frame->overview->has_gaps; i++) {
        const char *name = mv_activity_name(mv_listed_activities[i]);

        at = wrap(painter, at, name, layout->view.screen.left, frame->width);
        mv_draw_activity(painter, mv_listed_activities[i], sample_at(at));
        at = name_sample(painter, at, name);
    }
    if (frame->selected.kind != MV_AT_RUN) {
        mv_painter_outline(painter, sample_at(at), 3, palette->mark, 2);
        at = name_sample(painter, at, _("Selected"));
    }
    if (layout->stride == 1)
        return;

    g_autofree char *note = g_strdup_printf(
        ngettext("A row adds up %d rank.", "A row adds up %d ranks.", (gulong)layout->stride),
        layout->stride);
    at = wrap(painter, at, note, layout->view.screen.left, frame->width);
    mv_painter_set_text(painter, note, MV_CHART_TEXT, false);
    mv_painter_draw_text(painter, at, 0, palette->faint_ink);
}

void mv_draw_overview(MvPainter *painter, const MvOverviewFrame *frame)
{
    const GArray *loops = frame->overview->shown_loops;
    MvOverviewLayout layout = mv_overview_layout(frame);
    MvRect screen = layout.view.screen;
    MvRect with_loops = mv_rect_union(screen, layout.loops);

    mv_painter_rect(painter, (MvRect){0, 0, frame->width, frame->height},
                    mv_painter_palette(painter)->paper);
    draw_axis(painter, frame, &layout);
    draw_ranks(painter, frame, &layout);

    mv_painter_begin_clip(painter, screen);
    mv_draw_bars(painter, frame, &layout);
    mv_draw_call_names(painter, frame, &layout);
    mv_painter_end_clip(painter);

    mv_painter_begin_clip(painter, layout.loops);
    for (guint i = 0; i < loops->len; i++)
        draw_loop(painter, frame, &layout, g_array_index(loops, uint32_t, i));
    mv_painter_end_clip(painter);

    mv_painter_begin_clip(painter, mv_rect_grow(with_loops, 3));
    mv_draw_selected_place(painter, frame, &layout);
    mv_painter_end_clip(painter);

    (frame->overview->has_unreturned ? mv_draw_unreturned : mv_draw_totals)(painter, frame,
                                                                            &layout);
    draw_position(painter, frame, screen);
    draw_legend(painter, frame, &layout);
}
