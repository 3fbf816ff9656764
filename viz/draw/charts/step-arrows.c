#include "viz/draw/charts/step-arrows.h"

enum { MAX_ROWS_CLOSE_UP = 48 };

MvView mv_strip(const MvView *view, double left, double right)
{
    return (MvView){view->screen, {left, view->origin.y}, {right - left, view->pitch.y}};
}

static void draw_message(MvPainter *painter, const MvTrace *trace, const MvView *strip,
                         uint32_t index, MvArrowStyle style, double progress)
{
    MvMessage message = mv_trace_message(trace, index);
    MvPoint from = {0, message.from + 0.5};
    MvPoint to = {1, message.to + 0.5};

    mv_draw_chart_arrow(painter, strip, from, mv_point_between(from, to, progress), style, index);
}

typedef struct {
    MvPainter *painter;
    const MvPlayback *playback;
    const MvFrame *frame;
    const MvView *strip;
    int step;
} Drawing;

/* Arrows all point to the right, so crowded ones can do without heads. */
static void draw_own_message(const Drawing *drawing, uint32_t index)
{
    const MvTrace *trace = drawing->playback->trace;
    const MvFrame *frame = drawing->frame;
    MvArrowStyle style = mv_message_style(trace, index);
    bool is_flying =
        drawing->step == frame->moment.step && frame->moment.phase == MV_PHASE_IN_FLIGHT;

    style.faded = mv_frame_n_marks(frame) > 0 || mv_frame_n_guesses(frame) > 0;
    style.plain = mv_rows_are_crowded(trace->n_ranks, drawing->strip->pitch) && !style.lost;
    draw_message(drawing->painter, trace, drawing->strip, index, style,
                 is_flying ? MAX(frame->progress, 0.02) : 1);
}

/* Zoomed in, a sample of the whole step would miss the rows on screen. */
static void draw_close_up(const Drawing *drawing, MvChartRange rows, uint32_t most_in_row)
{
    const MvPlayback *playback = drawing->playback;

    for (int rank = (int)rows.first; rank < rows.end; rank++) {
        uint32_t first =
            mv_playback_next_action(playback, rank, (MvMoment){drawing->step - 1, MV_PHASE_DONE});
        uint32_t end =
            mv_playback_next_action(playback, rank, (MvMoment){drawing->step, MV_PHASE_DONE});

        for (uint32_t i = first; i < MIN(end, first + most_in_row); i++) {
            MvAction action = playback->actions[i];
            if (action.kind == MV_ACTION_WORK)
                continue;

            int from = mv_trace_message(playback->trace, action.index).from;
            if (action.kind == MV_ACTION_SEND || from < rows.first || from >= rows.end)
                draw_own_message(drawing, action.index);
        }
    }
}

bool mv_draw_step_arrows(MvPainter *painter, const MvPlayback *playback, const MvFrame *frame,
                         const MvView *strip, int step, uint32_t most)
{
    const MvTrace *trace = playback->trace;
    if (step < 1 || step > trace->last_step)
        return true;

    const Drawing drawing = {painter, playback, frame, strip, step};
    MvChartRange rows = mv_chart_rows(strip, trace->n_ranks, 0);
    uint32_t n_rows = (uint32_t)MAX(rows.end - rows.first, 1);
    uint32_t first = trace->first_message[step];
    uint32_t n = trace->first_message[step + 1] - first;
    /* An even stride would meet only the even ranks. */
    uint32_t stride = n > most ? (n / MAX(most, 1) + 1) | 1 : 1;

    if (stride > 1 && n_rows < (uint32_t)trace->n_ranks && n_rows <= MAX_ROWS_CLOSE_UP)
        draw_close_up(&drawing, rows, most / n_rows + 2);
    else
        for (uint32_t i = first; i < first + n; i += stride)
            draw_own_message(&drawing, i);
    return stride == 1;
}

void mv_draw_marked_arrows(MvPainter *painter, const MvTrace *trace, const MvFrame *frame,
                           const MvView *strip, int first_step, int last_step)
{
    for (guint i = 0; i < MIN(mv_frame_n_marks(frame), MV_MAX_DRAWN_MARKS); i++) {
        uint32_t index = g_array_index(frame->marks, uint32_t, i);
        int step = (int)mv_trace_message(trace, index).step;

        if (step >= first_step && step <= last_step) {
            MvArrowStyle style = mv_message_style(trace, index);

            style.marked = true;
            draw_message(painter, trace, strip, index, style, 1);
        }
    }
}
