/* The picture of a trace. It needs only cairo, so it can be drawn without a window. */
#pragma once

#include "scene.h"

typedef struct {
    double width;
    double height;
    MvCamera camera;
    MvMoment moment;
    double progress; /* of the messages in flight, from 0 to 1 */
    int selected;    /* ranks, or -1 */
    int hovered;
    bool dark;
    const char *font_family;
} MvFrame;

typedef struct {
    MvLayout *layout;
    MvScene scene; /* of the last frame */
} MvPicture;

/* The playback must outlive the picture. */
MvPicture *mv_picture_new(const MvPlayback *playback, MvArrangement arrangement);
void mv_picture_free(MvPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvPicture, mv_picture_free)

void mv_picture_draw(MvPicture *picture, cairo_t *cr, const MvFrame *frame);

/* The rank at a pixel of the last frame, or the first of a merged block, or -1. */
int mv_picture_rank_at(const MvPicture *picture, MvPoint point);

/* One line on a rank as the last frame showed it, or on the block that it was merged into. */
char *mv_picture_describe(const MvPicture *picture, int rank);
