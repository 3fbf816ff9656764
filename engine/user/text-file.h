/* Files that people type. */
#pragma once

#include "error.h"

/* The whole text, without a byte order mark. */
char *mv_read_text(const char *path, GError **error);

/* A copy that is clean text, with ordinary spaces for the no-break ones of web pages and slides. */
char *mv_plain_line(const char *line, size_t length);
