/* The figure with its title and its caption, and the trace that steps beside it, if there is one. A
 * program's overview takes the place of both. */
#pragma once

#include <adwaita.h>

#include "viz/window/canvas/canvas.h"
#include "viz/window/canvas/overview-canvas.h"
#include "viz/window/panels/legend.h"

#define MV_TYPE_VIEWER (mv_viewer_get_type())
G_DECLARE_FINAL_TYPE(MvViewer, mv_viewer, MV, VIEWER, GtkBox)

void mv_viewer_set_session(MvViewer *self, MvSession *session, MvSelection *selection);
MvCanvas *mv_viewer_canvas(MvViewer *self, MvColumn column);
MvOverviewCanvas *mv_viewer_overview(MvViewer *self);

/* These act on the picture that shows. `by` is in pixels. */
void mv_viewer_focus_picture(MvViewer *self);
void mv_viewer_fit(MvViewer *self);
void mv_viewer_look(MvViewer *self, MvPoint by, double doublings);

/* A line on what is under the pointer, or else on what is selected; or NULL. */
char *mv_viewer_status(MvViewer *self);

typedef struct {
    bool presents;
    bool stands_alone; /* No side panel shows the legend and the selection, so the viewer does. */
    bool has_caption;
    bool hides_algorithm; /* Its name would answer a lesson's question. */
} MvViewerLayout;

void mv_viewer_set_layout(MvViewer *self, MvViewerLayout layout);
MvLegend *mv_viewer_legend(MvViewer *self);
void mv_viewer_ask_for_rank(MvViewer *self);
