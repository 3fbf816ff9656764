/* mpiviz-window [FILE]: what "mpiviz" becomes when it has no command. */
#include <glib-unix.h>
#include <signal.h>

#include "config.h"
#include "programs.h"
#include "trace-file.h"
#include "window.h"

static void on_activate(GtkApplication *application, const char *path)
{
    gtk_window_present(mv_window_new(application, path));
}

/* Closing the window stops a run and tidies up after it. */
static gboolean on_signal(void *application)
{
    for (GList *window; (window = gtk_application_get_windows(application)) != NULL;) {
        g_signal_emit_by_name(window->data, "close-request", &(gboolean){FALSE});
        gtk_window_destroy(window->data);
    }
    return G_SOURCE_CONTINUE;
}

static int explain_no_display(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(MvTrace) trace = path != NULL ? mv_trace_load(path, &error) : NULL;

    fprintf(stderr, "mpiviz: %s\n",
            path != NULL && trace == NULL
                ? error->message
                : _("There is no display for the window; use “mpiviz show FILE” or “mpiviz "
                    "simulate”, or open the trace on a desktop."));
    return MV_ERROR_INPUT;
}

int main(int argc, char **argv)
{
    mv_program_init(argv[0]);
    g_set_prgname("mpiviz");
    g_set_application_name("MPIViz");
    signal(SIGXFSZ, SIG_IGN); /* A quota on file size is then an error like a full disk. */
    gtk_disable_setlocale();
    if (!gtk_init_check())
        return explain_no_display(argv[1]);

    g_autoptr(AdwApplication) application =
        adw_application_new(MV_APP_ID, G_APPLICATION_NON_UNIQUE);
    gtk_window_set_default_icon_name(MV_APP_ID);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), argv[1]);
    g_unix_signal_add(SIGINT, on_signal, application);
    g_unix_signal_add(SIGTERM, on_signal, application);
    return g_application_run(G_APPLICATION(application), 1, argv);
}
