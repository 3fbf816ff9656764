#include "viz/draw/overview/marks.h"

#include "analysis/text/describe-site.h"
#include "base/text.h"
#include "viz/draw/charts/chart.h"
#include "viz/draw/glyphs.h"
#include "viz/draw/overview/describe-place.h"

#define NAME_SIZE 12.0
#define LOWEST_NAMED_BAR 14.0
#define NARROWEST_FRAMED_CALL 12.0

/* The longest name that fits: with the line, without it, or without "MPI_" too. */
static bool set_name(MvPainter *painter, const MvOverview *overview, MvRunPlace place, double room)
{
    const char *function = mv_or_empty(mv_name_of_call(overview, place.call));
    g_autofree char *line =
        mv_describe_site_line(overview->trace, mv_place_source(overview, place));
    g_autofree char *full = g_strjoin(" · ", function, *line != '\0' ? line : NULL, NULL);
    const char *names[] = {full, function,
                           g_str_has_prefix(function, "MPI_") ? function + 4 : function};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (mv_painter_set_text_within(painter, names[i], NAME_SIZE, room) <= room)
            return true;
    return false;
}

static void draw_call(MvPainter *painter, const MvOverview *overview, MvRunPlace place, MvRect bar)
{
    const MvPalette *palette = mv_painter_palette(painter);
    MvPoint centre = mv_rect_centre(bar);

    mv_painter_outline(painter, bar, 0, palette->faint_ink, 1);
    if (!set_name(painter, overview, place, mv_rect_width(bar) - 12))
        return;
    mv_painter_rounded_path(painter,
                            mv_rect_around(centre, mv_painter_text_size(painter).x + 8,
                                           MIN(NAME_SIZE + 6, mv_rect_height(bar) - 2)),
                            4);
    mv_painter_fill(painter, palette->paper);
    mv_painter_draw_text(painter, centre, 0.5, palette->ink);
}

/* Every call that is wide enough for a frame lies under one of the probes. */
static void draw_calls_of_rank(MvPainter *painter, const MvOverview *overview,
                               const MvOverviewLayout *layout, int rank)
{
    const MvView *view = &layout->view;
    const MvRankCall *last = NULL;

    for (int i = 0; i * NARROWEST_FRAMED_CALL < mv_rect_width(view->screen); i++) {
        const MvRankCall *call =
            mv_call_at(overview->activities, rank,
                       mv_time_at_x(view, view->screen.left + i * NARROWEST_FRAMED_CALL));
        if (call == NULL || call == last)
            continue;

        MvRect bar = mv_overview_bar(layout, rank, mv_call_span(overview->waits, call));
        if (mv_rect_width(bar) >= NARROWEST_FRAMED_CALL)
            draw_call(painter, overview, (MvRunPlace){MV_AT_CALL, rank, .call = call}, bar);
        last = call;
    }
}

void mv_draw_call_names(MvPainter *painter, const MvOverviewFrame *frame,
                        const MvOverviewLayout *layout)
{
    if (layout->stride > 1 ||
        mv_rect_height(mv_overview_bar(layout, 0, frame->time)) < LOWEST_NAMED_BAR)
        return;
    for (int rank = layout->first_rank; rank < layout->end_rank; rank++)
        draw_calls_of_rank(painter, frame->overview, layout, rank);
}

/* Notes the columns in which a rank was in a call of a site. The search jumps over the calls that
 * share a column. */
static void find_site_columns(const MvOverviewFrame *frame, uint32_t site, int rank, bool *columns,
                              int n)
{
    const MvOverview *overview = frame->overview;
    const MvRankCall *calls = mv_rank_call(overview->calls, rank, 0);
    size_t first = mv_find_in_site(overview, site, calls);
    size_t end = mv_find_in_site(overview, site, calls + mv_n_rank_calls(overview->calls, rank));
    double length = mv_span_length(frame->time) / n;

    for (int column = 0; column < n && first < end;) {
        double time = frame->time.start + column * length;
        size_t i = mv_find_in_site(overview, site,
                                   calls + mv_n_calls_entered(overview->calls, rank, time));

        if (i > first && mv_call_end(overview->waits, overview->calls_by_site[i - 1]) >= time)
            i--;
        if (i >= end)
            return;

        MvSpan span = mv_call_span(overview->waits, overview->calls_by_site[i]);
        column = (int)fmin(fmax((span.start - frame->time.start) / length, column), n);
        do
            columns[column++] = true;
        while (column < n && frame->time.start + column * length < span.end);
    }
}

/* A line under each row, wherever one of its ranks was in a call of the site. */
static void underline_site(MvPainter *painter, const MvOverviewFrame *frame,
                           const MvOverviewLayout *layout, uint32_t site)
{
    int n = layout->n_columns;

    for (int row = layout->first_rank; row < layout->end_rank; row += layout->stride) {
        g_autofree bool *columns = g_new0(bool, (gsize)n + 1);
        MvRect bar = mv_overview_bar(layout, row, frame->time);
        double thickness = round(CLAMP(mv_rect_height(bar) / 7, 2, 5));

        for (int rank = row; rank < MIN(row + layout->stride, layout->end_rank); rank++)
            find_site_columns(frame, site, rank, columns, n);
        for (int first = 0, end = 0; first < n; first = end + 1) {
            for (end = first; end < n && columns[end];)
                end++;
            if (end > first)
                mv_painter_rect_path(painter, (MvRect){mv_column_left(layout, first),
                                                       bar.bottom - 1, mv_column_left(layout, end),
                                                       bar.bottom + thickness - 1});
        }
        mv_painter_fill(painter, mv_painter_palette(painter)->mark);
    }
}

/* From the partner, at the time when it was ready, to the call that waited for it. */
static void point_from_partner(MvPainter *painter, const MvOverview *overview, const MvView *view,
                               MvRunPlace place)
{
    const MvWaitTime *wait = mv_wait_time(overview->waits, place.call);
    MvPoint from = mv_view_point(view, (MvPoint){wait->until, wait->partner + 0.5});
    MvPoint to = mv_view_point(view, (MvPoint){wait->until, place.rank + 0.5});

    if (wait->partner < 0 || wait->partner == place.rank || isnan(place.call->left) ||
        !(to.x >= view->screen.left && to.x <= view->screen.right))
        return;
    from.y = CLAMP(from.y, view->screen.top - 8, view->screen.bottom + 8);

    MvRoute route = mv_route_straight(from, to);
    mv_draw_arrow(painter, &route, (MvArrowStyle){.marked = true}, 1.5);
}

void mv_draw_selected_place(MvPainter *painter, const MvOverviewFrame *frame,
                            const MvOverviewLayout *layout)
{
    MvRunPlace place = frame->selected;
    MvSpan span = place.kind == MV_AT_RANK ? frame->time : mv_place_span(frame->overview, place);
    MvRect box = mv_overview_bar(layout, place.rank, span);

    if (place.kind == MV_AT_SITE)
        underline_site(painter, frame, layout, place.row);
    if (place.kind == MV_AT_SITE || place.kind == MV_AT_RUN ||
        (mv_place_rank(place) >= 0 &&
         (place.rank < layout->first_rank || place.rank >= layout->end_rank)))
        return;
    if (mv_place_loop(place) != MV_NO_ROW)
        box = (MvRect){box.left, layout->loops.top + 2, box.right, layout->view.screen.bottom};
    mv_painter_outline(painter, mv_rect_grow(box, 2), 3, mv_painter_palette(painter)->mark, 2);
    if (place.kind == MV_AT_CALL)
        point_from_partner(painter, frame->overview, &layout->view, place);
}

static void draw_unreturned_call(MvPainter *painter, const MvOverviewFrame *frame, MvRunPlace place,
                                 MvRect box)
{
    const MvPalette *palette = mv_painter_palette(painter);
    const MvOverview *overview = frame->overview;
    g_autofree char *line =
        mv_describe_site_line(overview->trace, mv_place_source(overview, place));
    bool is_selected = mv_places_are_equal(place, frame->selected);
    bool has_line = *line != '\0' && mv_rect_height(box) >= 32;
    MvPoint at = {box.left + 24, mv_rect_centre(box).y};
    MvPoint room = {box.right - at.x - 4, NAME_SIZE + 4};

    mv_painter_box(painter, box, 4, mv_state_fill(palette, MV_STATE_FAILED),
                   is_selected ? palette->mark : palette->state[MV_STATE_FAILED],
                   is_selected ? 2.5 : 1);
    mv_draw_glyph(painter, MV_STATE_FAILED, (MvPoint){box.left + 12, at.y},
                  MIN(mv_rect_height(box), 11));
    if (mv_rect_height(box) < LOWEST_NAMED_BAR)
        return;
    mv_painter_fit_text(painter, mv_or_empty(mv_name_of_call(overview, place.call)), room,
                        NAME_SIZE + 1, 10, false);
    mv_painter_draw_text(painter, (MvPoint){at.x, at.y - (has_line ? 8 : 0)}, 0, palette->ink);
    mv_painter_fit_text(painter, has_line ? line : "", room, NAME_SIZE, 10, false);
    mv_painter_draw_text(painter, (MvPoint){at.x, at.y + 8}, 0, palette->faint_ink);
}

void mv_draw_unreturned(MvPainter *painter, const MvOverviewFrame *frame,
                        const MvOverviewLayout *layout)
{
    MvRect column = layout->side;

    mv_painter_set_text(painter, mv_unreturned_name(frame->overview), MV_CHART_TEXT, true);
    mv_painter_draw_text(painter, (MvPoint){column.right, column.top - 12}, 1,
                         mv_painter_palette(painter)->state[MV_STATE_FAILED]);
    mv_painter_begin_clip(painter, mv_rect_grow(column, 1));
    for (int rank = layout->first_rank; rank < layout->end_rank; rank += layout->stride) {
        const MvRankCall *call = mv_row_unreturned(frame->overview, layout, rank);
        MvRect bar = mv_overview_bar(layout, rank, frame->time);

        if (call != NULL)
            draw_unreturned_call(painter, frame, mv_place_of_call(frame->overview, call),
                                 (MvRect){column.left, bar.top, column.right, bar.bottom});
    }
    mv_painter_end_clip(painter);
}
