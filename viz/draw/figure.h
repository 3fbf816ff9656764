/* A trace in one of its views. It needs only a painter, so the window and the exports share it. */
#pragma once

#include "viz/draw/figure-class.h"

typedef struct {
    const MvFigureClass *class;
    const MvPlayback *playback;
    MvViewKind view;
    void *self;
    GArray *hit_regions; /* MvHitRegion, of the last frame */
    MvLegendSet legend;  /* what that frame showed */
    MvLabels labels;
} MvFigure;

/* The playback must outlive the figure. */
MvFigure *mv_figure_new(const MvPlayback *playback, MvViewKind view);
void mv_figure_free(MvFigure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvFigure, mv_figure_free)

void mv_figure_draw(MvFigure *figure, MvPainter *painter, const MvFrame *frame);

/* What the last frame had at a pixel. A merged block counts as its first rank. */
MvPick mv_figure_pick(const MvFigure *figure, MvPoint point);

/* One line on a rank, or on the block that the last frame merged it into. */
char *mv_figure_describe(const MvFigure *figure, int rank, MvMoment moment);

/* These change the frame's camera. The first zooms by `doublings`, and brings what is at the pixel
 * `from` to `to`. The second makes a rank large enough to read, and brings it into view. */
void mv_figure_move(const MvFigure *figure, MvFrame *frame, MvPoint from, MvPoint to,
                    double doublings);
void mv_figure_reveal(const MvFigure *figure, MvFrame *frame, int rank);
