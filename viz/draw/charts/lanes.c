/* The timeline views: a lane for each rank, over steps or over time. A cell is a step wide, or as
 * long as a step takes on average. */
#include "traces/model/calls.h"
#include "viz/draw/charts/chart.h"
#include "viz/draw/charts/samples.h"

#define THINNEST_LANE 8.0

enum {
    MAX_ARROWS = 400,
    MANY_RANKS = 128, /* Their long arrows are not worth smooth edges. */
    /* A rank's times follow its steps only roughly, so the search by time reaches this far past. */
    SLACK = 16,
    MAX_CALL_BARS = 2000,
};

typedef struct {
    const MvPlayback *playback;
    bool in_time;
    double n_cells;
    double latest_time;
    double units_per_time;
} Lanes;

typedef struct {
    const Lanes *lanes;
    const MvTrace *trace;
    MvPainter *painter;
    const MvFrame *frame;
    const MvView *view;
    MvChartRange rows;
    MvPoint shown; /* from which cell to which */
    bool is_sample;
} Drawing;

static double latest_time(const MvTrace *trace)
{
    double latest = fmax(trace->totals.time, 0);

    for (int rank = 0; rank < trace->n_ranks; rank++)
        latest = fmax(latest, mv_trace_rank(trace, rank)->entered);
    for (size_t i = 0; !trace->complete && i < trace->messages.length; i++) {
        MvMessage message = mv_trace_message(trace, i);

        latest = fmax(latest, fmax(message.received, fmax(message.sent, message.awaited)));
    }
    return latest > 0 ? latest * (trace->complete ? 1 : 1.15) : 1;
}

static void *create(const MvPlayback *playback, MvViewKind view)
{
    Lanes lanes = {playback, view == MV_VIEW_REAL_TIME, MAX(playback->trace->last_step, 1),
                   latest_time(playback->trace), 0};

    lanes.n_cells = lanes.in_time ? MAX(lanes.n_cells, 8) : lanes.n_cells;
    return g_memdup2(&lanes, sizeof lanes);
}

static MvStage stage(void *self, const MvFrame *frame)
{
    Lanes *lanes = self;
    int n_ranks = lanes->playback->trace->n_ranks;

    lanes->units_per_time = lanes->n_cells / fmax(lanes->latest_time, frame->longest_time);
    return (MvStage){{0, 0, lanes->n_cells, n_ranks},
                     .is_chart = true,
                     .margins = mv_chart_margins(n_ranks),
                     .largest = {420, 64},
                     .widest = lanes->in_time ? 1e9 : 420};
}

/* Where a message leaves and arrives, as x and y. What never happened is at the end. */
static MvPoint ends_of(const Lanes *lanes, MvMessage message)
{
    if (!lanes->in_time)
        return (MvPoint){message.step - 0.85, message.step - 0.15};
    return (MvPoint){
        fmin((isnan(message.sent) ? message.awaited : message.sent) * lanes->units_per_time,
             lanes->n_cells),
        fmin(message.received * lanes->units_per_time, lanes->n_cells)};
}

static MvPoint locate(void *self, int rank, const MvFrame *frame)
{
    const Lanes *lanes = self;
    const MvTrace *trace = lanes->playback->trace;
    uint32_t first = trace->first_message[MIN(frame->moment.step, trace->last_step)];

    return (MvPoint){
        first < trace->messages.length ? ends_of(lanes, mv_trace_message(trace, first)).x : 0.5,
        rank + 0.5};
}

/* The first of a rank's actions that ends after a cell. */
static uint32_t find_action(const Lanes *lanes, int rank, double cell)
{
    const MvPlayback *playback = lanes->playback;
    uint32_t low = playback->first_action[rank];
    uint32_t high = playback->first_action[rank + 1];

    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t probe = middle;

        while (probe > low && playback->actions[probe].kind == MV_ACTION_WORK)
            probe--;
        if (playback->actions[probe].kind == MV_ACTION_WORK ||
            ends_of(lanes, mv_trace_message(playback->trace, playback->actions[probe].index)).y <
                cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static MvRect bar_of(const Drawing *drawing, int rank, double left, double right)
{
    double half = drawing->rows.stride > 1 ? 0.3 * (double)drawing->rows.stride : 0.19;

    return mv_chart_rect(drawing->view,
                         (MvRect){left, rank + 0.5 - half, right, rank + 0.5 + half});
}

static void draw_wait(const Drawing *drawing, int rank, double left, double right)
{
    MvRect bar = bar_of(drawing, rank, left, right);

    if (right > left && mv_rect_width(bar) >= 0.5)
        mv_draw_wait_bar(drawing->painter, bar);
}

/* When a side began to wait for the other, and when that came. A run does not tell a sender's wait
 * from its work. */
static MvPoint wait_of(const Drawing *drawing, MvAction action, const MvMessage *before)
{
    const MvTrace *trace = drawing->trace;
    MvMessage message = mv_trace_message(trace, action.index);
    MvEnvelope envelope = mv_trace_envelope(trace, action.index);
    MvPoint times = {message.awaited, fmin(message.sent, message.received)};

    if (!drawing->lanes->in_time)
        return (MvPoint){before->step, action.kind == MV_ACTION_SEND || mv_message_arrived(&message)
                                           ? message.step - 1
                                           : drawing->lanes->n_cells};
    if (action.kind == MV_ACTION_RECEIVE && !isnan(envelope.receiver_waits))
        times.x = envelope.receiver_waits;
    else if (action.kind == MV_ACTION_SEND && mv_trace_has_envelopes(trace))
        times = (MvPoint){envelope.sender_waits, fmin(message.awaited, message.released)};
    else if (action.kind == MV_ACTION_SEND)
        times.x = trace->measured ? (double)NAN : before->received;
    return (MvPoint){times.x * drawing->lanes->units_per_time,
                     fmin(times.y * drawing->lanes->units_per_time, drawing->lanes->n_cells)};
}

static void draw_message(const Drawing *drawing, uint32_t index, bool marked)
{
    const MvFrame *frame = drawing->frame;
    MvMessage message = mv_trace_message(drawing->trace, index);
    MvPoint ends = ends_of(drawing->lanes, message);
    MvPoint from = {ends.x, message.from + 0.5};
    MvPoint to = {ends.y, message.to + 0.5};
    MvArrowStyle style = mv_message_style(drawing->trace, index);

    if (ends.y < drawing->shown.x || ends.x > drawing->shown.y)
        return;
    style.marked = marked;
    style.faded =
        !marked && ((int)message.step > frame->moment.step || mv_frame_n_marks(frame) > 0);
    style.plain = !marked && (drawing->is_sample || drawing->view->pitch.y < THINNEST_LANE * 1.5);
    if ((int)message.step == frame->moment.step && frame->moment.phase == MV_PHASE_IN_FLIGHT)
        to = mv_point_between(from, to, MAX(frame->progress, 0.02));
    mv_draw_chart_arrow(drawing->painter, drawing->view, from, to, style, index);
}

static bool is_drawn(MvChartRange rows, int rank)
{
    return rank >= rows.first && rank < rows.end;
}

/* Waits come first, in a pass of their own, so that they cover no arrow. */
static void draw_actions(Drawing *drawing, int rank, bool arrows)
{
    const MvPlayback *playback = drawing->lanes->playback;
    uint32_t first = MAX(find_action(drawing->lanes, rank, drawing->shown.x),
                         playback->first_action[rank] + SLACK) -
                     SLACK;
    uint32_t end =
        MIN(find_action(drawing->lanes, rank, drawing->shown.y) + SLACK,
            drawing->frame->hides_future
                ? mv_playback_next_action(playback, rank,
                                          (MvMoment){drawing->frame->moment.step, MV_PHASE_DONE})
                : playback->first_action[rank + 1]);
    int64_t n_rows = (drawing->rows.end - drawing->rows.first - 1) / drawing->rows.stride + 1;
    uint32_t period = (uint32_t)((end - MIN(first, end)) * n_rows / (3 * MAX_ARROWS) + 1);
    MvMessage before = {}; /* Its step is 0 if there is none. */

    /* A sample takes runs of actions, so that each has the one before it. */
    drawing->is_sample |= period > 1;
    for (uint32_t i = first; i < end; i++) {
        MvAction action = playback->actions[i];
        uint32_t skipped = (i - first) % 4 == 3 ? 4 * (period - 1) : 0;

        if (action.kind != MV_ACTION_WORK) {
            MvMessage message = mv_trace_message(drawing->trace, action.index);
            MvPoint wait = wait_of(drawing, action, &before);

            if (!arrows && (before.step > 0 || first == playback->first_action[rank]) &&
                (before.step > 0 || i < first + 4))
                draw_wait(drawing, rank, wait.x, wait.y);
            if (arrows && (action.kind == MV_ACTION_SEND || isnan(message.sent) ||
                           !is_drawn(drawing->rows, message.from)))
                draw_message(drawing, action.index, false);
            before = message;
        }
        before = skipped > 0 ? (MvMessage){} : before;
        i += skipped;
    }
}

static void draw_lane(const Drawing *drawing, int rank)
{
    const Lanes *lanes = drawing->lanes;
    const MvPalette *palette = mv_painter_palette(drawing->painter);
    const MvRank *record = mv_trace_rank(drawing->trace, rank);
    MvPoint life = {0, lanes->playback->milestones[rank].last_action};
    MvRect line = bar_of(drawing, rank, 0, lanes->n_cells);
    double y = mv_rect_centre(line).y;

    if (lanes->in_time)
        life = (MvPoint){record->entered * lanes->units_per_time,
                         fmin(record->left * lanes->units_per_time, lanes->n_cells)};
    mv_painter_rect(drawing->painter, (MvRect){line.left, y - 0.5, line.right, y + 0.5},
                    palette->edge);
    if (life.y > life.x && !drawing->frame->hides_future)
        mv_draw_active_bar(drawing->painter, bar_of(drawing, rank, life.x, life.y));
}

/* In a whole program, the collective calls are labelled bars. */
static void draw_calls(const Drawing *drawing)
{
    const MvPalette *palette = mv_painter_palette(drawing->painter);
    const MvTrace *trace = drawing->trace;
    double scale = drawing->lanes->units_per_time;
    int budget = MAX_CALL_BARS;

    for (size_t call = 0; call < mv_trace_n_calls(trace) && budget > 0; call++) {
        const MvCallSummary *summary = &trace->summaries[call];

        if (summary->start * scale > drawing->shown.y || summary->end * scale < drawing->shown.x ||
            mv_call_duration(summary) * scale * drawing->view->pitch.x < 2)
            continue;
        for (uint32_t i = 0; i < mv_trace_call(trace, call)->n_participants; i++) {
            MvParticipant participant = mv_trace_participant(trace, summary->first_participant + i);
            MvRect bar = bar_of(drawing, participant.rank, participant.entered * scale,
                                fmin(participant.left * scale, drawing->lanes->n_cells));

            if (!is_drawn(drawing->rows, participant.rank) ||
                participant.rank % drawing->rows.stride != 0 || isnan(participant.entered) ||
                budget-- <= 0)
                continue;
            mv_draw_call_bar(drawing->painter, bar);
            if (drawing->view->pitch.y >= 44 && mv_rect_width(bar) > 50 &&
                mv_painter_set_text(drawing->painter, mv_function_name(participant.function),
                                    MV_SMALLEST_TEXT, false) < mv_rect_width(bar))
                mv_painter_draw_text(drawing->painter, (MvPoint){bar.left, bar.top - 8}, 0,
                                     palette->faint_ink);
        }
    }
}

static void draw_step_axis(const Drawing *drawing)
{
    int step = drawing->frame->moment.step;
    MvChartRange steps = mv_chart_columns(drawing->view, 0, drawing->trace->last_step, 24);

    if (step > 0 && step <= drawing->trace->last_step)
        mv_draw_current_step(
            drawing->painter,
            mv_chart_visible(
                drawing->view,
                mv_view_rect(drawing->view, (MvRect){step - 1, 0, step, drawing->trace->n_ranks})));
    for (int64_t i = steps.first; i <= steps.end; i += steps.stride)
        mv_draw_rule(drawing->painter, drawing->view, (double)i);
    mv_draw_numbers(drawing->painter, drawing->view, 0, drawing->trace->last_step, 1, 1);
}

static void draw(void *self, MvPainter *painter, const MvFrame *frame, const MvView *view)
{
    const Lanes *lanes = self;
    const MvTrace *trace = lanes->playback->trace;
    MvChartRange rows =
        mv_chart_rows(view, trace->n_ranks, mv_chart_thinnest(trace->n_ranks, THINNEST_LANE));
    Drawing drawing = {lanes,
                       trace,
                       painter,
                       frame,
                       view,
                       rows,
                       {(view->screen.left - view->origin.x) / view->pitch.x,
                        (view->screen.right - view->origin.x) / view->pitch.x},
                       rows.stride > 1};

    mv_draw_heading(painter, view, 0, lanes->n_cells, 1,
                    !lanes->in_time               ? _("Steps")
                    : mv_trace_is_modelled(trace) ? _("Modelled time")
                                                  : _("Measured time"),
                    true);
    if (lanes->in_time)
        mv_draw_time_axis(painter, view, trace, lanes->units_per_time);
    else
        draw_step_axis(&drawing);
    mv_draw_rows(painter, lanes->playback, frame, view, NULL, false);
    mv_painter_begin_clip(painter, mv_rect_grow(view->screen, 1));
    if (trace->messages.length > MAX_ARROWS / 4)
        mv_painter_reduce_antialias(painter, trace->n_ranks > MANY_RANKS ? MV_ANTIALIAS_NONE
                                                                         : MV_ANTIALIAS_FAST);
    for (int64_t row = rows.first; row < rows.end; row += rows.stride)
        draw_lane(&drawing, (int)row);
    if (lanes->in_time && mv_trace_lists_calls(trace))
        draw_calls(&drawing);
    for (int pass = 0; pass < 2; pass++)
        for (int64_t row = rows.first; row < rows.end; row += rows.stride)
            draw_actions(&drawing, (int)row, pass == 1);
    for (guint i = 0; i < MIN(mv_frame_n_marks(frame), MV_MAX_DRAWN_MARKS); i++)
        draw_message(&drawing, g_array_index(frame->marks, uint32_t, i), true);

    double next = (frame->moment.step + 0.5) * lanes->n_cells / MAX(trace->last_step, 1);
    mv_draw_guesses(painter, frame, view, next - 0.35, next + 0.35);
    mv_painter_end_clip(painter);
    if (drawing.is_sample)
        mv_draw_caption(painter, frame, view, _("This is a sample; zoom in for all."));
}

const MvFigureClass mv_timeline_figure = {create, g_free, stage, draw, locate, NULL};
