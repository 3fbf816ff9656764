/* Menus of traces to open. Their items activate win.open-path. */
#pragma once

#include <gio/gio.h>

/* Puts a trace first among the recent ones, which are kept in the user's data folder. */
void mv_recent_add(const char *path);

void mv_menu_list_recent(GMenu *menu);

/* The traces and lessons in a folder that mv_program_find_data knows. */
void mv_menu_list_data(GMenu *menu, const char *source_folder);
