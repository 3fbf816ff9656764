/* The column beside the picture. What it holds depends on the job:
 *
 *   an algorithm  the choices; History, Code or Explain; the legend or the selection
 *   a lesson      its text, in place of the choices and History
 *   an overview   the profile */
#pragma once

#include "viz/window/panels/legend.h"
#include "viz/window/panels/lesson-bar.h"
#include "viz/window/state/loader.h"
#include "viz/window/state/selection.h"

#define MV_TYPE_SIDE_PANEL (mv_side_panel_get_type())
G_DECLARE_FINAL_TYPE(MvSidePanel, mv_side_panel, MV, SIDE_PANEL, GtkBox)

/* What the user has switched on. */
typedef struct {
    bool is_bare; /* Only a lesson, the code and the explanation show, if they are open. */
    bool code;
    bool explain;
} MvSideSwitches;

/* An overview's side is full, so its explanation goes into `under_overview`. */
void mv_side_panel_connect(MvSidePanel *self, MvLoader *loader, MvSelection *selection,
                           AdwBin *under_overview);

/* Call this too when the document, the overview, hides-future or the lesson comes or goes. */
void mv_side_panel_set_switches(MvSidePanel *self, MvSideSwitches switches);

/* Marks the lines of the code that are carried out at the moment that the picture shows. */
void mv_side_panel_show_moment(MvSidePanel *self, MvMoment moment);

MvLessonBar *mv_side_panel_lesson_bar(MvSidePanel *self);
MvLegend *mv_side_panel_legend(MvSidePanel *self);
