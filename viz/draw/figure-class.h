/* What each kind of figure provides to figure.c. */
#pragma once

#include "viz/draw/frame.h"
#include "viz/teaching/views.h"

typedef struct {
    void *(*create)(const MvPlayback *playback, MvViewKind view);
    void (*free)(void *self);
    MvStage (*stage)(void *self, const MvFrame *frame);
    void (*draw)(void *self, MvPainter *painter, const MvFrame *frame, const MvView *view);
    MvPoint (*locate)(void *self, int rank, const MvFrame *frame); /* in units */
    char *(*describe)(void *self, int rank); /* It, or its result, may be NULL. */
} MvFigureClass;

extern const MvFigureClass mv_graph_figure;
extern const MvFigureClass mv_memory_figure; /* only for a playback with cells */
extern const MvFigureClass mv_buffers_figure;
extern const MvFigureClass mv_every_step_figure;
extern const MvFigureClass mv_timeline_figure;
extern const MvFigureClass mv_matrix_figure;
