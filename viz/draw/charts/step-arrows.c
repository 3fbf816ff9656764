#include "viz/draw/charts/step-arrows.h"

#define THINNEST_WITH_HEADS 4.0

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

bool mv_draw_step_arrows(MvPainter *painter, const MvTrace *trace, const MvFrame *frame,
                         const MvView *strip, int step, uint32_t most)
{
    if (step < 1 || step > trace->last_step)
        return true;

    uint32_t first = trace->first_message[step];
    uint32_t n = trace->first_message[step + 1] - first;
    /* An even stride would meet only the even ranks. */
    uint32_t stride = n > most ? (n / MAX(most, 1) + 1) | 1 : 1;
    bool is_flying = step == frame->moment.step && frame->moment.phase == MV_PHASE_IN_FLIGHT;

    for (uint32_t i = first; i < first + n; i += stride) {
        MvArrowStyle style = mv_message_style(trace, i);

        style.faded = mv_frame_n_marks(frame) > 0 || mv_frame_n_guesses(frame) > 0;
        style.plain = strip->pitch.y * stride < THINNEST_WITH_HEADS;
        draw_message(painter, trace, strip, i, style, is_flying ? MAX(frame->progress, 0.02) : 1);
    }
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
