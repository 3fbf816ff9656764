/* The buttons that change how the steps are drawn: the view, names or numbers, and Fit. */
#pragma once

#include <gtk/gtk.h>

#include "viz/window/state/session.h"

#define MV_TYPE_VIEW_BAR (mv_view_bar_get_type())
G_DECLARE_FINAL_TYPE(MvViewBar, mv_view_bar, MV, VIEW_BAR, GtkBox)

void mv_view_bar_set_session(MvViewBar *self, MvSession *session);
