/* The ways in and out for files, and the window's other dialogs. */
#pragma once

#include <adwaita.h>

#include "session.h"

void mv_ask_to_open(GtkWindow *parent, MvSession *session);
void mv_ask_to_save(GtkWindow *parent, MvSession *session);
void mv_accept_dropped_files(GtkWidget *widget, MvSession *session);

/* Where a trace came from, and what its job printed. */
void mv_show_details(GtkWindow *parent, const MvTrace *trace);
void mv_show_about(GtkWindow *parent);
