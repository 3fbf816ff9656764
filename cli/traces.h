/* The trace files that commands read and leave behind. */
#pragma once

#include "options.h"

/* Opens an operand's trace, or the call of it that --call asks for. */
MvTrace *mv_load_operand(const MvOptions *options, GError **error);

/* Ctrl-C waits until it is done, since it would leave a temporary file. */
bool mv_save_whole(const MvTrace *trace, const char *path, GError **error);

/* A failure is worth a trace even if none was asked for. It gets a name that no file has. */
char *mv_name_failed_trace(const char *what);
