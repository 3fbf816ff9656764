/* The NAME.mpiviz file. */
#pragma once

#include "trace.h"

/* Opens a trace file, or the folder of rank files that a killed job left. */
MvTrace *mv_trace_load(const char *path, GError **error);

bool mv_trace_save(const MvTrace *trace, const char *path, GError **error);
