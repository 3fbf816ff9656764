/* Long work at a terminal: a bar while it lasts, and Ctrl-C to stop it in good order. */
#pragma once

#include "trace.h"

/* From now on SIGINT, SIGTERM and SIGHUP cancel this, instead of ending the program. */
GCancellable *mv_catch_signals(void);

void mv_draw_bar(double fraction, const char *caption);
void mv_draw_calls(long calls_made, long calls_in_all, void *unused); /* an MvProgress */
void mv_erase_bar(void);

/* Opens a trace, with a bar if that takes long. */
MvTrace *mv_load_with_bar(const char *path, GError **error);
