/* The widget that shows the picture. It emits "drawn" after each frame, when its moment and its
 * status may have changed.
 */
#pragma once

#include <adwaita.h>

#include "picture.h"
#include "session.h"

#define MV_TYPE_CANVAS (mv_canvas_get_type())
G_DECLARE_FINAL_TYPE(MvCanvas, mv_canvas, MV, CANVAS, GtkDrawingArea)

void mv_canvas_watch(MvCanvas *self, MvSession *session);
void mv_canvas_arrange(MvCanvas *self, MvArrangement arrangement);
MvArrangement mv_canvas_arrangement(MvCanvas *self);
MvMoment mv_canvas_moment(MvCanvas *self);

/* Zooms by `doublings`, and brings what is at `from` to `to`. */
void mv_canvas_move(MvCanvas *self, MvPoint from, MvPoint to, double doublings);
void mv_canvas_fit(MvCanvas *self);
MvPoint mv_canvas_centre(MvCanvas *self);

/* NULL means that the pointer has left. */
void mv_canvas_point_at(MvCanvas *self, const MvPoint *point);
/* Where the pointer is, or else the centre. */
MvPoint mv_canvas_focus_point(MvCanvas *self);
void mv_canvas_select_at(MvCanvas *self, MvPoint point);

/* A line on the rank under the pointer, or else the selected one; or NULL. */
char *mv_canvas_status(MvCanvas *self);

/* In canvas-input.c. */
void mv_canvas_add_gestures(MvCanvas *self);
