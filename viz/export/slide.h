/* One slide: the title, the bar of phases, the figure, its legend, and the step's idea and cost. */
#pragma once

#include "viz/draw/figure.h"

enum { MV_SLIDE_WIDTH = 1280, MV_SLIDE_HEIGHT = 720 };

/* A web page has the captions as text, so its pictures end above them. */
enum { MV_SLIDE_PICTURE_HEIGHT = 622 };

/* One figure, or two side by side. */
typedef struct {
    MvFigure *figures[2];
    int n_figures;
    const GArray *marks; /* as in an MvFrame, for the first figure */
    MvLabels labels;
    bool is_handout; /* The figures show every step, and none is the current one. */
} MvDeck;

char *mv_deck_title(const MvDeck *deck);

void mv_draw_slide_picture(MvPainter *painter, const MvDeck *deck, int step);
void mv_draw_slide_captions(MvPainter *painter, const MvDeck *deck, int step);

/* The same captions as one paragraph. */
char *mv_slide_caption_text(const MvDeck *deck, int step);
