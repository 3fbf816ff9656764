#include "tests/fuzz/harness.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>

#include "base/programs.h"
#include "base/safe-write.h"
#include "base/text.h"

bool harness_is_thorough = true;

static char *folder;

static void remove_folder(void)
{
    mv_empty_folder(folder);
    g_rmdir(folder);
}

/* GLib ends with a trap, at which libFuzzer would not save the input. */
static void abort_instead(int signal_number)
{
    abort();
}

Target *harness_start(const char *program, const char *name)
{
    static const struct {
        const char *name;
        Target *run;
    } targets[] = {{"assignment", fuzz_assignment}, {"hosts", fuzz_hosts},
                   {"lesson", fuzz_lesson},         {"rank-files", fuzz_rank_files},
                   {"scenario", fuzz_scenario},     {"trace", fuzz_trace}};

    mv_program_init(program);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    signal(SIGTRAP, abort_instead);
    folder = g_dir_make_tmp("mpiviz-fuzz-XXXXXX", NULL);
    g_assert_nonnull(folder);
    g_assert_nonnull(freopen("/dev/null", "w", stdout));
    atexit(remove_folder);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (g_strcmp0(name, targets[i].name) == 0)
            return targets[i].run;
    g_error("Name a target from docs/fuzzing.md.");
}

char *harness_path(const char *name)
{
    return g_build_filename(folder, name, NULL);
}

char *harness_write(const char *name, const void *bytes, size_t size)
{
    char *path = harness_path(name);
    FILE *file = fopen(path, "wb");

    g_assert_nonnull(file);
    fwrite(bytes, 1, size, file);
    g_assert_cmpint(fclose(file), ==, 0);
    return path;
}

void check_text(char *text)
{
    g_autofree char *clean = text != NULL ? mv_clean_text(text, -1) : NULL;

    g_assert_cmpstr(text, ==, clean);
    g_free(text);
}
