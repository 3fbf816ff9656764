#include "terminal.h"

#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lesson.h"
#include "programs.h"
#include "trace-file.h"

enum { BAR_WIDTH = 40, PATIENCE_US = 300000, REDRAW_US = 100000 };

static bool bar_is_drawn;

static gboolean cancel(void *cancellable)
{
    if (isatty(STDERR_FILENO) && !g_cancellable_is_cancelled(cancellable))
        fprintf(stderr, "\r\033[K%s\n", _("Stopping…"));
    g_cancellable_cancel(cancellable);
    return G_SOURCE_CONTINUE;
}

static void *dispatch_signals(void *unused)
{
    for (;;)
        g_main_context_iteration(NULL, TRUE);
    return unused;
}

/* The run blocks this thread, so another one turns signals into a cancellation. */
GCancellable *mv_catch_signals(void)
{
    GCancellable *cancellable = g_cancellable_new();

    g_unix_signal_add(SIGINT, cancel, g_object_ref(cancellable));
    g_unix_signal_add(SIGTERM, cancel, cancellable);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as it is under nohup */
        g_unix_signal_add(SIGHUP, cancel, cancellable);
    g_thread_unref(g_thread_new("signals", dispatch_signals, NULL));
    return cancellable;
}

void mv_draw_bar(double fraction, const char *caption)
{
    fputs("\r[", stderr);
    for (int i = 0; i < BAR_WIDTH; i++)
        fputc(i < fraction * BAR_WIDTH ? '#' : '-', stderr);
    fprintf(stderr, "] %s", caption);
    bar_is_drawn = true;
}

void mv_draw_calls(long calls_made, long calls_in_all, void *unused)
{
    g_autofree char *caption = g_strdup_printf(_("%ld of %ld calls"), calls_made, calls_in_all);

    mv_draw_bar((double)calls_made / (double)calls_in_all, caption);
}

void mv_erase_bar(void)
{
    if (bar_is_drawn)
        fputs("\r\033[K", stderr);
    bar_is_drawn = false;
}

static void draw_import(double fraction, void *due)
{
    if (g_get_monotonic_time() >= *(gint64 *)due) {
        mv_draw_bar(fraction, _("Importing; Ctrl-C cancels"));
        *(gint64 *)due = g_get_monotonic_time() + REDRAW_US;
    }
}

MvTrace *mv_load_with_bar(const char *path, GError **error)
{
    gint64 due = g_get_monotonic_time() + PATIENCE_US;
    const MvWatch watch = {NULL, isatty(STDERR_FILENO) ? draw_import : NULL, &due};
    g_autofree char *example = g_file_test(path, G_FILE_TEST_EXISTS)
                                   ? NULL
                                   : mv_program_find_shipped("traces/examples", path, ".mpiviz");
    if (mv_is_lesson(path)) {
        mv_reject(error, _("%s is a lesson; open it in the window, with “mpiviz %s”."), path, path);
        return NULL;
    }

    MvTrace *trace = mv_trace_load_watched(example != NULL ? example : path, &watch, error);

    mv_erase_bar();
    return trace;
}
