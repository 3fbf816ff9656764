#include "viz/window/dialogs/check-dialog.h"

#include "algorithms/collectives.h"
#include "base/text.h"
#include "engine/check/check.h"
#include "engine/check/describe-grade.h"
#include "engine/check/languages/choose-function.h"
#include "traces/files/trace-file.h"
#include "viz/window/dialogs/dialogs.h"
#include "viz/window/prose.h"
#include "viz/window/state/tasks.h"

typedef struct {
    GtkWindow *window;
    GtkLabel *report;
    GtkWidget *step_through;
    GtkCheckButton *only_sums;
    MvLoader *loader;
    char *source;
    MvGrade *grade;
    GCancellable *working;
} Dialog;

static void free_dialog(void *data)
{
    Dialog *dialog = data;

    g_cancellable_cancel(dialog->working);
    g_clear_object(&dialog->working);
    g_clear_pointer(&dialog->grade, mv_grade_free);
    g_object_unref(dialog->loader);
    g_free(dialog->source);
    g_free(dialog);
}

/* `words` are the file, the collective, and a third if only sums of ints are to be tried. */
static void check(GTask *task, void *source, void *words, GCancellable *cancellable)
{
    const char *path = ((char **)words)[0];
    const MvForm *form = mv_guess_form(path);
    GError *error = NULL;
    MvGrade *grade = NULL;

    form = form != NULL ? form : mv_find_form(((char **)words)[1], &error);
    if (form != NULL) {
        MvCheckRequest request = mv_check_request(path, form);

        if (((char **)words)[2] != NULL) {
            request.scope.types = 1U << MV_CHECK_INT;
            request.scope.ops = 1U << MV_OP_SUM;
        }
        grade = mv_check(&request, cancellable, NULL, NULL, &error);
    }
    if (grade != NULL)
        g_task_return_pointer(task, grade, (GDestroyNotify)mv_grade_free);
    else
        g_task_return_error(task, error);
}

static void on_checked(GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    MvGrade *grade = g_task_propagate_pointer(G_TASK(result), &error);
    Dialog *dialog = data;

    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;

    g_autofree char *text =
        grade != NULL ? mv_describe_grade(grade) : mv_clean_text(error->message, -1);
    g_clear_pointer(&dialog->grade, mv_grade_free);
    dialog->grade = grade;
    mv_label_set_prose(dialog->report, text);
    gtk_widget_set_sensitive(dialog->step_through, grade != NULL && grade->trace != NULL);
}

static void start(Dialog *dialog)
{
    const char *collective = mv_trace_choice(
        mv_session_playback(mv_loader_session(dialog->loader))->trace, MV_CHOICE_COLLECTIVE);
    char *words[] = {dialog->source, (char *)(collective != NULL ? collective : "broadcast"),
                     gtk_check_button_get_active(dialog->only_sums) ? "sums" : NULL, NULL};

    gtk_label_set_text(dialog->report, _("Compiling the file, and running it on 1 to 16 ranks…"));
    gtk_widget_set_sensitive(dialog->step_through, FALSE);
    mv_task_start(mv_task_replacing(NULL, &dialog->working, on_checked, dialog), g_strdupv(words),
                  (GDestroyNotify)g_strfreev, check);
}

static void on_step_through(Dialog *dialog)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = mv_name_run(mv_collectives[dialog->grade->scope.collective].name,
                                        dialog->grade->trace->n_ranks, &error);

    if (path != NULL && mv_trace_save(dialog->grade->trace, path, &error))
        mv_loader_open(dialog->loader, path, MV_OPENING_CALL);
    else
        mv_session_set_problem(mv_loader_session(dialog->loader), error->message);
    gtk_window_destroy(dialog->window);
}

void mv_show_check(GtkWindow *parent, MvLoader *loader, const char *path)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource("/org/mpiviz/MPIViz/dialogs/check-dialog.ui");
    Dialog *dialog = g_new0(Dialog, 1);

    dialog->report = GTK_LABEL(gtk_builder_get_object(builder, "report"));
    dialog->step_through = GTK_WIDGET(gtk_builder_get_object(builder, "step_through"));
    dialog->only_sums = GTK_CHECK_BUTTON(gtk_builder_get_object(builder, "only_sums"));
    dialog->loader = g_object_ref(loader);
    dialog->source = g_strdup(path);
    g_signal_connect_swapped(gtk_builder_get_object(builder, "again"), "clicked", G_CALLBACK(start),
                             dialog);
    g_signal_connect_swapped(dialog->only_sums, "toggled", G_CALLBACK(start), dialog);
    g_signal_connect_swapped(dialog->step_through, "clicked", G_CALLBACK(on_step_through), dialog);
    dialog->window = mv_present_dialog(builder, parent);
    g_object_set_data_full(G_OBJECT(dialog->window), "dialog", dialog, free_dialog);
    g_signal_connect_swapped(dialog->window, "unrealize", G_CALLBACK(mv_task_cancel),
                             &dialog->working);
    start(dialog);
}
