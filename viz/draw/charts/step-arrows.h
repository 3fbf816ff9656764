/* The messages of one step, as arrows from the sender's row to the receiver's. They cross a strip,
 * which is an MvView with one column. */
#pragma once

#include "viz/draw/charts/chart.h"

/* Rows so many and so thin that they get no small detail, which would cost more than it tells. */
static inline bool mv_rows_are_crowded(int n_ranks, MvPoint pitch)
{
    return pitch.y < (n_ranks > 32 ? 20 : 4);
}

/* The strip between two x, with the rows of `view`. */
MvView mv_strip(const MvView *view, double left, double right);

/* Draws about `most` of them at most, and returns false if it left some out. The frame's marks and
 * guesses make them fade. */
bool mv_draw_step_arrows(MvPainter *painter, const MvPlayback *playback, const MvFrame *frame,
                         const MvView *strip, int step, uint32_t most);

/* The frame's marks in these steps. */
void mv_draw_marked_arrows(MvPainter *painter, const MvTrace *trace, const MvFrame *frame,
                           const MvView *strip, int first_step, int last_step);
