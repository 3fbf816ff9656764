/* The lines of a program's source around a call. A trace can come from a stranger, so the file that
 * it names may be anything: a device, a pipe, or gigabytes of noise. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    char *path;       /* of the file that was read */
    GPtrArray *lines; /* valid UTF-8, each of them short and without control characters */
    uint32_t first_line;
    bool is_newer; /* than the trace, so its lines may have moved */
} MvSourceLines;

/* Reads up to `around` lines on each side of `line`, which counts from 1. It tries `file` itself,
 * and then a file of that name beside the trace. Returns NULL if neither is a text with that line.
 */
MvSourceLines *mv_source_lines(const char *file, uint32_t line, uint32_t around,
                               const char *trace_path);
void mv_source_lines_free(MvSourceLines *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvSourceLines, mv_source_lines_free)
