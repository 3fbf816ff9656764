#pragma once

#include <adwaita.h>

#include "viz/window/state/loader.h"

/* Opens the dialog for the collective on screen. It checks `path` at once, unless that is NULL. */
void mv_show_check(GtkWindow *parent, MvLoader *loader, const char *path);
