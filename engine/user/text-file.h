/* Files that people type. */
#pragma once

#include "error.h"

/* The whole text, without a byte order mark. */
char *mv_read_text(const char *path, GError **error);
