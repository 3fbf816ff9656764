/* Makes one trace of the files that a job's ranks wrote, however far they got. */
#pragma once

#include "trace.h"

MvTrace *mv_merge_folder(const char *folder, GError **error);
