#include "dialogs.h"

#include "config.h"
#include "describe.h"
#include "logs.h"

static const char *local_path(MvSession *session, GFile *file)
{
    if (g_file_peek_path(file) == NULL)
        mv_session_set_problem(session,
                               _("That file is not on this computer; copy it here first."));
    return g_file_peek_path(file);
}

static void on_response(GtkFileChooser *chooser, int response, MvSession *session)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    const char *path = file != NULL ? local_path(session, file) : NULL;

    if (path != NULL && gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE)
        mv_session_save(session, path);
    else if (path != NULL)
        mv_session_open(session, path);
    g_object_unref(chooser);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char **patterns)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();

    gtk_file_filter_set_name(filter, name);
    for (; *patterns != NULL; patterns++)
        gtk_file_filter_add_pattern(filter, *patterns);
    gtk_file_chooser_add_filter(chooser, filter);
}

static void ask(GtkWindow *parent, MvSession *session, const char *title, const char *new_name)
{
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        title, parent,
        new_name != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

    add_filter(GTK_FILE_CHOOSER(dialog), _("Traces"), (const char *[]){"*.mpiviz", "*.otf2", NULL});
    add_filter(GTK_FILE_CHOOSER(dialog), _("All files"), (const char *[]){"*", NULL});
    if (new_name != NULL)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), new_name);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), session, 0);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

void mv_ask_to_open(GtkWindow *parent, MvSession *session)
{
    ask(parent, session, _("Open a Trace"), NULL);
}

void mv_ask_to_save(GtkWindow *parent, MvSession *session)
{
    const MvTrace *trace = mv_session_playback(session)->trace;
    g_autofree char *name = g_strdup_printf(
        "%.40s-%d.mpiviz", trace->is_program ? "program" : mv_trace_fact(trace, "collective"),
        trace->n_ranks);

    ask(parent, session, _("Save the Trace"),
        g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS "-.", '-'));
}

static gboolean on_drop(MvSession *session, const GValue *value)
{
    const char *path = local_path(session, g_value_get_object(value));

    if (path != NULL)
        mv_session_open(session, path);
    return path != NULL;
}

void mv_accept_dropped_files(GtkWidget *widget, MvSession *session)
{
    GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);

    g_signal_connect_object(target, "drop", G_CALLBACK(on_drop), session, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(target));
}

void mv_show_details(GtkWindow *parent, const MvTrace *trace)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource("/org/mpiviz/MPIViz/details.ui");
    GtkWindow *dialog = GTK_WINDOW(gtk_builder_get_object(builder, "dialog"));
    g_autofree char *provenance = mv_describe_provenance(trace);
    g_autofree char *outcome = mv_describe_outcome(trace);
    g_autofree char *placement = mv_describe_placement(trace);
    g_autofree char *log = mv_trace_log_text(trace);
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s\n\n%s\n", provenance, outcome);
    if (*placement != '\0')
        g_string_append_printf(text, "\n%s\n%s", _("Placement"), placement);
    if (trace->measured)
        g_string_append_printf(text, "\n%s\n%s", _("Output"),
                               *log != '\0' ? log : _("The job printed nothing."));
    gtk_text_buffer_set_text(GTK_TEXT_BUFFER(gtk_builder_get_object(builder, "text")), text->str,
                             -1);
    gtk_window_set_transient_for(dialog, parent);
    gtk_window_present(dialog);
}

void mv_show_about(GtkWindow *parent)
{
    adw_show_about_window(parent, "application-name", "MPIViz", "application-icon", MV_APP_ID,
                          "version", MV_VERSION, "comments",
                          _("See how MPI collectives work, simulated or measured."), "license-type",
                          GTK_LICENSE_MIT_X11, NULL);
}
