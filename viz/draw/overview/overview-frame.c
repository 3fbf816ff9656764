#include "viz/draw/overview/overview-frame.h"

#include "viz/draw/charts/chart.h"

#define AXIS_HEIGHT 28.0
#define LOOPS_HEIGHT 26.0
#define HEADINGS_HEIGHT 16.0 /* where there are no loops */
#define LEGEND_HEIGHT 42.0
#define UNRETURNED_WIDTH 164.0
#define TOTALS_WIDTH 76.0
#define SPACING 12.0
#define TALLEST_LANE 120.0
#define READABLE_LANE 22.0
#define THINNEST_ROW 6.0
#define WIDE_ENOUGH 8.0 /* pixels of a place that needs no zoom */
#define SHORTEST_TIME 100.0

/* These bound the cost of a frame. A sum is one rank's times in one column. */
enum { MOST_ROWS = 64, MOST_SUMS = 1 << 18 };

MvOverviewFrame mv_overview_frame(const MvOverview *overview, double width, double height)
{
    return (MvOverviewFrame){overview, width, height, .time = overview->run,
                             .ranks = {0, overview->trace->n_ranks}};
}

MvOverviewLayout mv_overview_layout(const MvOverviewFrame *frame)
{
    const MvOverview *overview = frame->overview;
    double n_lanes = mv_span_length(frame->ranks);
    double left = round(mv_chart_margins(overview->trace->n_ranks).left);
    double side = overview->has_unreturned ? UNRETURNED_WIDTH : TOTALS_WIDTH;
    double right = floor(fmax(frame->width - side - 2 * SPACING, left + 1));
    double top = AXIS_HEIGHT + (overview->shown_loops->len > 0 ? LOOPS_HEIGHT : HEADINGS_HEIGHT);
    double height = floor(CLAMP(frame->height - LEGEND_HEIGHT - top, 1, n_lanes * TALLEST_LANE));
    MvPoint pitch = {(right - left) / mv_span_length(frame->time), height / n_lanes};
    MvView view = {{left, top, right, top + height},
                   {left - frame->time.start * pitch.x, top - frame->ranks.start * pitch.y},
                   pitch};
    MvChartRange rows = mv_chart_rows(&view, overview->trace->n_ranks,
                                      fmax(THINNEST_ROW, height / MOST_ROWS - 0.01));

    return (MvOverviewLayout){view,
                              {left, AXIS_HEIGHT, right, top},
                              {right + SPACING, top, right + SPACING + side, top + height},
                              (int)rows.first,
                              (int)rows.end,
                              (int)rows.stride,
                              (int)CLAMP(MOST_SUMS / n_lanes, 1, right - left)};
}

double mv_overview_height(const MvOverviewFrame *frame)
{
    return mv_overview_layout(frame).view.screen.bottom + LEGEND_HEIGHT;
}

MvRect mv_overview_bar(const MvOverviewLayout *layout, int rank, MvSpan span)
{
    const MvView *view = &layout->view;
    int first = rank - rank % layout->stride;
    MvRect bar = mv_chart_rect(view, (MvRect){span.start, 0, span.end, 0});
    double gutter = round(CLAMP(view->pitch.y * layout->stride / 7, 1, 8));

    bar.top = round(mv_view_point(view, (MvPoint){0, first}).y + gutter / 2);
    bar.bottom = round(mv_view_point(view, (MvPoint){0, first + layout->stride}).y - gutter / 2);
    return bar;
}

const MvRankCall *mv_row_unreturned(const MvOverview *overview, const MvOverviewLayout *layout,
                                    int rank)
{
    int first = rank - rank % layout->stride;

    for (int i = first; i < MIN(first + layout->stride, overview->trace->n_ranks); i++)
        if (overview->unreturned[i] != NULL)
            return overview->unreturned[i];
    return NULL;
}

/* The first click picks a loop, and the next one an iteration. Wide ones are picked at once. */
static MvRunPlace pick_loop(const MvOverviewFrame *frame, const MvView *view, double time)
{
    MvRunPlace iteration = mv_iteration_place_at(frame->overview, time);
    double width = mv_span_length(mv_place_span(frame->overview, iteration)) * view->pitch.x;

    return mv_place_loop(frame->selected) == iteration.row || width >= 5 * WIDE_ENOUGH
               ? iteration
               : mv_outer_place(frame->overview, iteration);
}

/* A call that is too thin to see is reached through its iteration. */
static MvRunPlace pick_in_lane(const MvOverviewFrame *frame, const MvView *view, int rank,
                               double time)
{
    MvRunPlace place = mv_place_at(frame->overview, rank, time);
    MvRunPlace iteration = mv_iteration_place_at(frame->overview, time);
    bool is_thin =
        mv_span_length(mv_place_span(frame->overview, place)) * view->pitch.x < WIDE_ENOUGH;
    bool is_far =
        mv_span_length(mv_place_span(frame->overview, iteration)) < mv_span_length(frame->time) / 8;

    return is_thin && is_far && iteration.kind == MV_AT_ITERATION &&
                   !mv_places_are_equal(iteration, frame->selected)
               ? iteration
               : place;
}

MvRunPlace mv_overview_pick(const MvOverviewFrame *frame, MvPoint point)
{
    MvOverviewLayout layout = mv_overview_layout(frame);
    const MvView *view = &layout.view;
    double time = mv_time_at_x(view, point.x);

    if (mv_rect_contains(layout.loops, point))
        return pick_loop(frame, view, time);
    if (point.y < view->screen.top || point.y >= view->screen.bottom)
        return (MvRunPlace){};

    int rank = (int)CLAMP((point.y - view->origin.y) / view->pitch.y, 0,
                          frame->overview->trace->n_ranks - 1);
    if (point.x < view->screen.left)
        return (MvRunPlace){MV_AT_RANK, .rank = rank};
    if (point.x <= view->screen.right)
        return pick_in_lane(frame, view, rank, time);

    const MvRankCall *call = mv_row_unreturned(frame->overview, &layout, rank);
    return call != NULL ? mv_place_of_call(frame->overview, call)
                        : (MvRunPlace){MV_AT_RANK, .rank = rank};
}

/* A span of this length, with `held` at a fraction of it, as far as it stays within the whole. */
static MvSpan place_span(MvSpan whole, double length, double held, double fraction)
{
    length = fmin(length, mv_span_length(whole));

    double start = fmax(fmin(held - fraction * length, whole.end - length), whole.start);
    return (MvSpan){start, start + length};
}

/* Late in a long run, a double cannot tell times apart that are very close. */
static void show_time(MvOverviewFrame *frame, double length, double held, double fraction)
{
    MvSpan run = frame->overview->run;

    frame->time =
        place_span(run, fmax(length, fmax(SHORTEST_TIME, fabs(run.end) * 1e-11)), held, fraction);
}

static void show_ranks(MvOverviewFrame *frame, double length, double held, double fraction)
{
    frame->ranks = place_span((MvSpan){0, frame->overview->trace->n_ranks},
                              fmax(length, fmax(frame->height / TALLEST_LANE, 1)), held, fraction);
}

void mv_overview_move(MvOverviewFrame *frame, MvPoint from, MvPoint to, double doublings)
{
    MvView view = mv_overview_layout(frame).view;
    bool zooms_ranks = from.x < view.screen.left;
    double scale = exp2(-doublings);

    show_time(frame, mv_span_length(frame->time) * (zooms_ranks ? 1 : scale),
              mv_time_at_x(&view, from.x), (to.x - view.screen.left) / mv_rect_width(view.screen));
    show_ranks(frame, mv_span_length(frame->ranks) * (zooms_ranks ? scale : 1),
               (from.y - view.origin.y) / view.pitch.y,
               (to.y - view.screen.top) / mv_rect_height(view.screen));
}

static void reveal_rank(MvOverviewFrame *frame, const MvOverviewLayout *layout, int rank)
{
    if (layout->view.pitch.y < READABLE_LANE - 4)
        show_ranks(frame, mv_rect_height(layout->view.screen) / READABLE_LANE, rank + 0.5, 0.5);
    else if (rank < frame->ranks.start || rank + 1 > frame->ranks.end)
        show_ranks(frame, mv_span_length(frame->ranks), rank + 0.5, 0.5);
}

/* The scale stays if it can, so that the user keeps their bearings. */
static void reveal_bar(MvOverviewFrame *frame, const MvView *view, MvSpan span)
{
    double length = mv_span_length(span);
    double middle = span.start + length / 2;
    double shown = mv_span_length(frame->time);

    if (length * view->pitch.x < WIDE_ENOUGH)
        show_time(frame, 8 * length, middle, 0.5);
    else if (span.start < frame->time.start || span.end > frame->time.end)
        show_time(frame, fmax(shown, 1.5 * length), middle, 0.5);
}

void mv_overview_reveal(MvOverviewFrame *frame, MvRunPlace place)
{
    const MvOverview *overview = frame->overview;
    MvOverviewLayout layout = mv_overview_layout(frame);
    MvSpan span = mv_place_span(overview, place);

    if (mv_place_rank(place) >= 0)
        reveal_rank(frame, &layout, place.rank);
    else
        frame->ranks = (MvSpan){0, overview->trace->n_ranks};
    /* A call that never returned always shows in the column on the right. */
    if (place.kind == MV_AT_CALL && place.call == overview->unreturned[place.rank])
        show_time(frame, mv_span_length(frame->time), span.end, 1);
    else if (place.call != NULL)
        reveal_bar(frame, &layout.view, span);
    else if (place.kind != MV_AT_RANK)
        show_time(frame, 1.2 * mv_span_length(span), (span.start + span.end) / 2, 0.5);
}
