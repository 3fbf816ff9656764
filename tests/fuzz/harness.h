/* What the fuzz targets share. See docs/fuzzing.md. */
#pragma once

#include "traces/model/trace.h"

typedef void Target(const uint8_t *data, size_t size);

Target fuzz_assignment, fuzz_hosts, fuzz_lesson, fuzz_rank_files, fuzz_scenario, fuzz_trace;

/* Finds a target by name, and makes GLib's warnings fatal. What the product prints is dropped. */
Target *harness_start(const char *program, const char *name);

/* Whether to do the slow parts of a tour, such as drawing. A fuzzer does so only now and then. */
extern bool harness_is_thorough;

/* These name files in a folder that is removed at exit. */
char *harness_path(const char *name);
char *harness_write(const char *name, const void *bytes, size_t size);

/* Frees a text, which must be fit for a terminal and a label. It may be NULL. */
void check_text(char *text);

/* Returns `succeeded`. A failure, and only that, must have left a message, which is cleared. */
static inline bool check_outcome(bool succeeded, GError **error)
{
    g_assert_true(succeeded == (*error == NULL));
    if (*error != NULL)
        check_text(g_strdup((*error)->message));
    g_clear_error(error);
    return succeeded;
}
