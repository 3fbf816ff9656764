/* Reset, Back, Step and Play, and the bar of phases, which is also a slider. */
#pragma once

#include <adwaita.h>

#include "viz/window/state/session.h"

#define MV_TYPE_STEP_BAR (mv_step_bar_get_type())
G_DECLARE_FINAL_TYPE(MvStepBar, mv_step_bar, MV, STEP_BAR, GtkBox)

void mv_step_bar_set_session(MvStepBar *self, MvSession *session);

/* Without them, only the bar of phases is left. */
void mv_step_bar_show_buttons(MvStepBar *self, bool shown);
