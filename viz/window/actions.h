/* What the window's buttons, menus and keys do. */
#pragma once

#include "canvas.h"

/* Adds the "win" actions and their keys, and keeps each enabled only while it applies. */
void mv_install_actions(GtkApplicationWindow *window, MvSession *session, MvCanvas *canvas);
