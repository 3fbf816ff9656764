/* Asks about the next step, and marks the answers. It predicts while it is visible. */
#pragma once

#include <adwaita.h>

#include "viz/window/state/selection.h"

#define MV_TYPE_PREDICT_BAR (mv_predict_bar_get_type())
G_DECLARE_FINAL_TYPE(MvPredictBar, mv_predict_bar, MV, PREDICT_BAR, GtkBox)

void mv_predict_bar_set_session(MvPredictBar *self, MvSession *session, MvSelection *selection);
