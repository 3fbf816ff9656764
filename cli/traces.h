/* The trace files that commands read and leave behind. */
#pragma once

#include "options.h"

/* Opens an operand's trace, or the call of it that --call asks for. */
MvTrace *mv_load_operand(const MvOptions *options, guint operand, GError **error);

/* A failure is worth a trace even if none was asked for. It gets a name that no file has. */
char *mv_name_failed_trace(const char *what);
