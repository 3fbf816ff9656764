/* Files that people type. */
#pragma once

#include "error.h"

/* The whole text, without a byte order mark. */
char *mv_read_text(const char *path, GError **error);

/* A copy that is clean text, without the odd spaces of web pages, slides and joined files. */
char *mv_plain_line(const char *line, size_t length);
