#include "viz/window/files.h"

#include "viz/window/dialogs/check-dialog.h"
#include "viz/window/exports.h"
#include "viz/window/view-requests.h"

typedef void (*Use)(MvWindowContext *context, const char *path);

typedef struct {
    const char *title;
    const char *kind;
    const char *patterns;
    const char *suffix; /* of the name to suggest, or NULL to open */
    Use use;
} Question;

static bool use_file(MvWindowContext *context, GFile *file, Use use)
{
    if (g_file_peek_path(file) != NULL)
        use(context, g_file_peek_path(file));
    else
        mv_session_set_problem(context->session,
                               _("That file is not on this computer; copy it here first."));
    return g_file_peek_path(file) != NULL;
}

static void on_response(GtkFileChooser *chooser, int response, GObject *window)
{
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
    const Question *question = g_object_get_data(G_OBJECT(chooser), "question");

    if (file != NULL)
        use_file(g_object_get_data(G_OBJECT(chooser), "context"), file, question->use);
    g_object_set_data(window, "chooser", NULL);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *patterns)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);

    gtk_file_filter_set_name(filter, name);
    for (char **pattern = each; *pattern != NULL; pattern++)
        gtk_file_filter_add_pattern(filter, *pattern);
    gtk_file_chooser_add_filter(chooser, filter);
}

static void suggest_name(GtkFileChooser *chooser, const MvTrace *trace, const char *suffix)
{
    g_autofree char *name = g_strdup_printf(
        "%.40s-%d%s",
        trace->scenario == NULL ? "program" : mv_trace_choice(trace, MV_CHOICE_COLLECTIVE),
        trace->n_ranks, suffix);

    gtk_file_chooser_set_current_name(chooser,
                                      g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS "-.", '-'));
}

/* The window owns the dialog, so that none outlives it. */
static void ask(MvWindowContext *context, Question question)
{
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(
        question.title, context->window,
        question.suffix != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
        NULL);

    add_filter(GTK_FILE_CHOOSER(dialog), question.kind, question.patterns);
    add_filter(GTK_FILE_CHOOSER(dialog), _("All files"), "*");
    if (question.suffix != NULL)
        suggest_name(GTK_FILE_CHOOSER(dialog), mv_session_playback(context->session)->trace,
                     question.suffix);
    g_object_set_data(G_OBJECT(dialog), "context", context);
    g_object_set_data_full(G_OBJECT(dialog), "question", g_memdup2(&question, sizeof question),
                           g_free);
    g_object_set_data_full(G_OBJECT(context->window), "chooser", dialog, g_object_unref);
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_response), context->window, 0);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

static void open_beside(MvWindowContext *context, const char *path)
{
    mv_loader_compare(context->loader, path);
}

static void save(MvWindowContext *context, const char *path)
{
    mv_loader_save(context->loader, path);
}

void mv_ask_to_open(MvWindowContext *context)
{
    ask(context,
        (Question){_("Open a Trace"), _("Traces and lessons"),
                   "*.mpiviz *.otf2 *.lesson *.lesson.txt *.md", NULL, mv_view_requests_open});
}

void mv_ask_to_open_beside(MvWindowContext *context)
{
    ask(context, (Question){_("Open a Trace Beside This One"), _("Traces"), "*.mpiviz *.otf2", NULL,
                            open_beside});
}

void mv_ask_to_check(MvWindowContext *context)
{
    mv_show_check(context->window, context->loader, NULL);
}

void mv_ask_to_save(MvWindowContext *context)
{
    ask(context, (Question){_("Save the Trace"), _("Traces"), "*.mpiviz *.otf2", ".mpiviz", save});
}

void mv_ask_to_export(MvWindowContext *context)
{
    ask(context,
        (Question){_("Export as .pdf, .html, .svg, .png, .tex, .csv or .json"), _("Exports"),
                   "*.pdf *.html *.svg *.png *.tex *.csv *.json", ".pdf", mv_export_from_window});
}

void mv_ask_to_export_worksheet(MvWindowContext *context)
{
    ask(context, (Question){_("Export a Worksheet and Its Key"), "PDF", "*.pdf", "-worksheet.pdf",
                            mv_export_worksheet_from_window});
}

static gboolean on_drop(MvWindowContext *context, const GValue *value)
{
    return use_file(context, g_value_get_object(value), mv_view_requests_open);
}

void mv_accept_dropped_files(MvWindowContext *context)
{
    GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);

    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), context);
    gtk_widget_add_controller(GTK_WIDGET(context->window), GTK_EVENT_CONTROLLER(target));
}
