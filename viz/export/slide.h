/* One slide: the title, the bar of phases, the figure, its legend, and the step's idea and cost. */
#pragma once

#include "viz/draw/figure.h"

enum { MV_SLIDE_WIDTH = 1280, MV_SLIDE_HEIGHT = 720 };

/* The captions are below this. */
enum { MV_SLIDE_PICTURE_HEIGHT = 622 };

/* One figure, or two side by side. */
typedef struct {
    MvFigure *figures[2];
    MvPlayback *playbacks[2];
    int n_figures;
    const GArray *marks; /* as in an MvFrame, for the first figure */
    MvLabels labels;
    bool is_handout; /* The figures show every step, and none is the current one. */
    bool hides_future;
    const char *heading; /* A lesson has its own, instead of the trace's title; or NULL. */
} MvDeck;

/* Makes the figures, with playbacks of their own. `beside` may be NULL. */
bool mv_deck_load(MvDeck *deck, MvTrace *trace, MvTrace *beside, MvViewKind view,
                  GCancellable *cancellable, GError **error);
void mv_deck_clear(MvDeck *deck);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvDeck, mv_deck_clear)

void mv_draw_slide_picture(MvPainter *painter, const MvDeck *deck, int step, double height);
void mv_draw_slide_captions(MvPainter *painter, const MvDeck *deck, int step);
