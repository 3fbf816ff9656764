/* What one frame is to show, in any view. */
#pragma once

#include "traces/playback/cell-labels.h"
#include "viz/draw/camera.h"
#include "viz/draw/painter/painter.h"
#include "viz/teaching/prediction.h"

typedef struct {
    double width;
    double height;
    MvCamera camera;
    MvMoment moment;
    double progress; /* of the messages in flight, from 0 to 1 */
    int selected;    /* ranks, or -1 */
    int hovered;
    const MvLocation *value; /* the selected one, or NULL */
    const GArray *marks;     /* uint32_t: the messages to highlight, rising; or NULL */
    const GArray *guesses;   /* MvGuess, or NULL */
    MvLabels labels;
    bool hides_future;
    double longest_time; /* Side by side, two traces share an axis of time. */
    double unfolding;    /* In the cube view, 1 is the plain tree. */
} MvFrame;

static inline MvFrame mv_frame(double width, double height, int step)
{
    return (MvFrame){width, height, .moment = {step, MV_PHASE_DONE}, .selected = -1, .hovered = -1};
}

/* A frame draws up to this many of its marks. */
enum { MV_MAX_DRAWN_MARKS = 512 };

static inline guint mv_frame_n_marks(const MvFrame *frame)
{
    return frame->marks != NULL ? frame->marks->len : 0;
}

static inline guint mv_frame_n_guesses(const MvFrame *frame)
{
    return frame->guesses != NULL ? frame->guesses->len : 0;
}
