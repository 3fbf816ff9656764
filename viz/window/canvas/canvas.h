/* The widget that shows a figure. It emits "drawn" after each frame, when its moment and its status
 * may have changed. */
#pragma once

#include <adwaita.h>

#include "viz/draw/figure.h"
#include "viz/window/state/selection.h"

#define MV_TYPE_CANVAS (mv_canvas_get_type())
G_DECLARE_FINAL_TYPE(MvCanvas, mv_canvas, MV, CANVAS, GtkDrawingArea)

void mv_canvas_set_session(MvCanvas *self, MvSession *session, MvSelection *selection,
                           MvColumn column);

/* Shows the document that the session now has for this side, in this view. */
void mv_canvas_update(MvCanvas *self, MvViewKind view);

/* Makes everything in the figure up to this many times as large as usual. */
void mv_canvas_magnify(MvCanvas *self, double scale);
MvMoment mv_canvas_moment(MvCanvas *self);

/* The marks in the last frame in which no message was on its way. */
MvLegendSet mv_canvas_legend(MvCanvas *self);

/* Zooms by `doublings`, and brings what is at `from` to `to`. */
void mv_canvas_move(MvCanvas *self, MvPoint from, MvPoint to, double doublings);
void mv_canvas_fit(MvCanvas *self);
void mv_canvas_reveal(MvCanvas *self, int rank);
MvPoint mv_canvas_centre(MvCanvas *self);

/* NULL means that the pointer has left. */
void mv_canvas_point_at(MvCanvas *self, const MvPoint *point);
void mv_canvas_select_at(MvCanvas *self, MvPoint point);

/* A line on the rank under the pointer, or else the selected one; or NULL. */
char *mv_canvas_status(MvCanvas *self);
