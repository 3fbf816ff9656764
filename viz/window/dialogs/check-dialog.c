#include "viz/window/dialogs/check-dialog.h"

#include "base/text.h"
#include "engine/check/class/gradebook.h"
#include "engine/check/languages/choose-function.h"
#include "traces/files/trace-file.h"
#include "viz/window/dialogs/dialogs.h"
#include "viz/window/prose.h"
#include "viz/window/state/tasks.h"

enum { PROGRESS_MS = 100, PROGRESS_STEPS = 1000 };

/* One grading. Its thread has it alone until the task ends, apart from `progress`. */
typedef struct {
    MvAssignment assignment;
    MvClass class;
    MvGrading grading;
    int progress;
} Check;

typedef struct Dialog Dialog;
typedef bool (*Use)(Dialog *dialog, GError **error);

struct Dialog {
    GtkBuilder *builder;
    GtkWindow *window;
    MvLoader *loader;
    GStrv paths; /* of what is checked, or NULL */
    char *assignment_path;

    GtkFileChooserNative *chooser;
    Use use;      /* for what the chooser gives */
    GStrv chosen; /* by the chooser */

    GTask *task; /* the last one, whose data is a Check */
    guint timer; /* while it runs */
};

static void *part(const Dialog *dialog, const char *id)
{
    return gtk_builder_get_object(dialog->builder, id);
}

static void free_check(void *data)
{
    Check *check = data;

    mv_grading_clear(&check->grading);
    mv_class_clear(&check->class);
    mv_assignment_clear(&check->assignment);
    g_free(check);
}

/* NULL unless a check has ended with results. */
static MvGrading *ended_grading(const Dialog *dialog)
{
    Check *check =
        dialog->task != NULL && dialog->timer == 0 ? g_task_get_task_data(dialog->task) : NULL;

    return check != NULL && check->grading.n_done > 0 ? &check->grading : NULL;
}

static void stop(Dialog *dialog)
{
    if (dialog->task != NULL)
        g_cancellable_cancel(g_task_get_cancellable(dialog->task));
}

static void free_dialog(void *data)
{
    Dialog *dialog = data;

    g_clear_object(&dialog->task);
    g_clear_object(&dialog->chooser);
    g_object_unref(dialog->builder);
    g_object_unref(dialog->loader);
    g_strfreev(dialog->paths);
    g_strfreev(dialog->chosen);
    g_free(dialog->assignment_path);
    g_free(dialog);
}

/* ---- The assignment ---- */

static const MvForm *chosen_form(const Dialog *dialog)
{
    return &mv_forms[gtk_drop_down_get_selected(part(dialog, "collective"))];
}

static void choose_form(Dialog *dialog, const MvForm *form)
{
    if (form != NULL)
        gtk_drop_down_set_selected(part(dialog, "collective"), (guint)(form - mv_forms));
}

/* An entry has the name of its key. */
static char *typed_text(const Dialog *dialog, const char *id)
{
    void *entry = part(dialog, id);
    g_autofree char *text =
        GTK_IS_EDITABLE(entry) ? g_strstrip(g_strdup(gtk_editable_get_text(entry))) : NULL;

    return text != NULL && *text != '\0' ? g_steal_pointer(&text) : NULL;
}

static bool read_assignment(const Dialog *dialog, MvAssignment *assignment, GError **error)
{
    guint in_place = gtk_drop_down_get_selected(part(dialog, "in-place"));

    for (int key = 0; key < MV_KEY_STEPS; key++)
        assignment->typed[key] = typed_text(dialog, mv_key_name((MvKey)key));
    assignment->typed[MV_KEY_COLLECTIVE] = g_strdup(chosen_form(dialog)->name);
    assignment->typed[MV_TERM_IN_PLACE] = g_strdup((const char *[]){NULL, "yes", "no"}[in_place]);
    return (dialog->assignment_path == NULL ||
            mv_assignment_read(assignment, dialog->assignment_path, error)) &&
           mv_assignment_settle(assignment, error);
}

/* An empty entry shows the value that holds for it. */
static void show_assignment(Dialog *dialog)
{
    g_auto(MvAssignment) assignment = {};
    bool is_settled = read_assignment(dialog, &assignment, NULL);
    g_autofree char *signature =
        mv_signature(chosen_form(dialog), gtk_drop_down_get_selected(part(dialog, "language")),
                     assignment.typed[MV_KEY_FUNCTION]);
    const char *statement = assignment.typed[MV_KEY_CALL_AS];

    mv_label_set_prose(part(dialog, "signature"), statement != NULL ? statement : signature);
    for (MvTerm term = 0; term < MV_N_TERMS && is_settled; term++) {
        g_autofree char *value = mv_contract_get(&assignment.contract, term);
        bool applies = mv_contract_has(&assignment.contract, term);

        gtk_widget_set_sensitive(part(dialog, mv_term_names[term]), applies);
        if (term != MV_TERM_IN_PLACE)
            gtk_entry_set_placeholder_text(part(dialog, mv_term_names[term]), applies ? value : "");
    }
}

/* ---- Results ---- */

static const MvResult *chosen_result(const Dialog *dialog)
{
    GtkListBoxRow *row = gtk_list_box_get_selected_row(part(dialog, "students"));
    const MvGrading *grading = ended_grading(dialog);

    return grading != NULL && row != NULL ? &grading->results[gtk_list_box_row_get_index(row)]
                                          : NULL;
}

/* A paragraph that begins with blanks is a table. */
static void show_report(Dialog *dialog, const char *text)
{
    g_autofree char *clean = mv_clean_text(text, -1);
    g_autofree char *abridged = mv_abridge(clean, MV_MAX_PROSE);
    g_auto(GStrv) paragraphs = g_strsplit(abridged, "\n\n", -1);

    for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++) {
        g_autofree char *plain = *paragraph;

        *paragraph = g_markup_printf_escaped(
            g_str_has_prefix(plain, "  ") ? "<tt><small>%s</small></tt>" : "%s", plain);
    }

    g_autofree char *markup = g_strjoinv("\n\n", paragraphs);
    gtk_label_set_markup(part(dialog, "report"), markup);
}

static void show_state(Dialog *dialog)
{
    const MvResult *result = chosen_result(dialog);
    const MvGrading *grading = ended_grading(dialog);

    gtk_widget_set_visible(part(dialog, "working"), dialog->timer != 0);
    gtk_widget_set_sensitive(part(dialog, "choices"), dialog->timer == 0);
    gtk_widget_set_sensitive(part(dialog, "again"), dialog->timer == 0 && dialog->paths != NULL);
    gtk_widget_set_sensitive(part(dialog, "step_through"), result != NULL && result->trace != NULL);
    gtk_widget_set_visible(part(dialog, "saving"), grading != NULL);
    gtk_widget_set_visible(part(dialog, "class"), grading != NULL && grading->submissions->len > 1);
    if (result != NULL)
        show_report(dialog,
                    result->report != NULL ? result->report : _("The check was interrupted."));
}

static GtkWidget *new_row(const MvGrading *grading, guint index)
{
    const MvResult *result = &grading->results[index];
    g_autofree char *points = mv_describe_points(grading->assignment, result);
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *name =
        mv_cell_label_new(((MvSubmission *)grading->submissions->pdata[index])->name, 'l');
    GtkWidget *outcome = mv_cell_label_new(_(mv_outcome_name(result->outcome)), 'r');
    GtkWidget *number = mv_cell_label_new(points, 'r');

    gtk_widget_set_hexpand(name, TRUE);
    gtk_widget_add_css_class(
        outcome, (const char *[]){"dim-label", "warning", "error", "success"}[result->outcome]);
    gtk_label_set_width_chars(
        GTK_LABEL(number),
        *points != '\0' || mv_assignment_most_points(grading->assignment) > 0 ? 5 : 0);
    gtk_box_append(GTK_BOX(row), name);
    gtk_box_append(GTK_BOX(row), outcome);
    gtk_box_append(GTK_BOX(row), number);
    return row;
}

static void list_results(Dialog *dialog, const MvGrading *grading)
{
    GtkListBox *list = part(dialog, "students");
    g_autofree char *tally = mv_describe_tally(grading);

    for (guint i = 0; i < grading->submissions->len; i++)
        gtk_list_box_append(list, new_row(grading, i));
    gtk_list_box_select_row(list, gtk_list_box_get_row_at_index(list, 0));
    gtk_label_set_text(part(dialog, "tally"), tally);
}

static void on_step_through(Dialog *dialog)
{
    const MvResult *result = chosen_result(dialog);
    const MvAssignment *assignment = ended_grading(dialog)->assignment;
    g_autoptr(GError) error = NULL;
    g_autofree char *path =
        mv_name_run(assignment->form->name, (int)g_bit_storage(assignment->contract.sizes), &error);

    if (path == NULL || !mv_save_result_trace(result, path, &error)) {
        show_report(dialog, error->message);
        return;
    }
    mv_loader_open(dialog->loader, path, MV_OPENING_CALL);
    gtk_widget_set_visible(GTK_WIDGET(dialog->window), FALSE);
}

/* ---- Checking ---- */

static void note_progress(const MvGrading *grading, double fraction)
{
    g_atomic_int_set(&((Check *)grading->data)->progress, (int)(fraction * PROGRESS_STEPS));
}

static gboolean show_progress(void *data)
{
    Dialog *dialog = data;
    Check *check = g_task_get_task_data(dialog->task);

    gtk_progress_bar_set_fraction(part(dialog, "progress"),
                                  (double)g_atomic_int_get(&check->progress) / PROGRESS_STEPS);
    return G_SOURCE_CONTINUE;
}

static void grade(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    GError *error = NULL;

    if (mv_grade_all(&((Check *)data)->grading, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

/* A check that was stopped keeps what it has done. `data` is a weak reference to the window. */
static void on_graded(GObject *source, GAsyncResult *result, void *data)
{
    g_autofree GWeakRef *weak = data;
    g_autoptr(GObject) window = g_weak_ref_get(weak);
    Dialog *dialog = window != NULL ? g_object_get_data(window, "dialog") : NULL;
    g_autoptr(GError) error = NULL;

    g_weak_ref_clear(weak);
    if (dialog == NULL)
        return;
    g_clear_handle_id(&dialog->timer, g_source_remove);
    g_task_propagate_boolean(G_TASK(result), &error);
    show_report(dialog, error != NULL ? error->message : _("The check was interrupted."));
    if (ended_grading(dialog) != NULL)
        list_results(dialog, ended_grading(dialog));
    show_state(dialog);
}

static bool prepare(const Dialog *dialog, Check *check, GError **error)
{
    if (!read_assignment(dialog, &check->assignment, error) ||
        !mv_find_class(&check->class, (const char *const *)dialog->paths,
                       gtk_check_button_get_active(part(dialog, "together")), NULL, error))
        return false;
    check->grading =
        (MvGrading){.assignment = &check->assignment,
                    .submissions = check->class.submissions,
                    .without_sandbox = !gtk_check_button_get_active(part(dialog, "sandbox")),
                    .n_jobs = gtk_spin_button_get_value_as_int(part(dialog, "jobs")),
                    .on_progress = note_progress,
                    .data = check};
    return true;
}

static void start(Dialog *dialog)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Check *check = g_new0(Check, 1);

    g_clear_object(&dialog->task);
    for (GtkListBoxRow *row;
         (row = gtk_list_box_get_row_at_index(part(dialog, "students"), 0)) != NULL;)
        gtk_list_box_remove(part(dialog, "students"), GTK_WIDGET(row));
    if (prepare(dialog, check, &error)) {
        GWeakRef *weak = g_new(GWeakRef, 1);

        g_weak_ref_init(weak, dialog->window);
        check->grading.cancellable = cancellable;
        dialog->task = g_task_new(NULL, cancellable, on_graded, weak);
        dialog->timer = g_timeout_add(PROGRESS_MS, show_progress, dialog);
        mv_task_start(g_object_ref(dialog->task), check, free_check, grade);
    } else {
        free_check(check);
    }
    show_report(dialog, error != NULL ? error->message : _("Compiling and running the code…"));
    show_state(dialog);
}

/* ---- Files ---- */

static bool check_chosen(Dialog *dialog, GError **error)
{
    g_autofree char *name = g_filename_display_basename(dialog->chosen[0]);

    g_strfreev(dialog->paths);
    dialog->paths = g_strdupv(dialog->chosen);
    adw_window_title_set_subtitle(part(dialog, "title"), name);
    if (dialog->assignment_path == NULL)
        choose_form(dialog, mv_guess_form(dialog->paths[0]));
    if (mv_language_of(dialog->paths[0]) != MV_NO_LANGUAGE)
        gtk_drop_down_set_selected(part(dialog, "language"), mv_language_of(dialog->paths[0]));
    start(dialog);
    return true;
}

static void set_assignment_path(Dialog *dialog, const char *path)
{
    g_autofree char *name = path != NULL ? g_filename_display_basename(path) : NULL;

    g_free(dialog->assignment_path);
    dialog->assignment_path = g_strdup(path);
    gtk_label_set_text(part(dialog, "assignment_name"), name != NULL ? name : _("None"));
    gtk_widget_set_visible(part(dialog, "forget"), path != NULL);
    show_assignment(dialog);
}

static void on_forget(Dialog *dialog)
{
    set_assignment_path(dialog, NULL);
}

static bool use_assignment(Dialog *dialog, GError **error)
{
    g_auto(MvAssignment) assignment = {};

    if (mv_assignment_read(&assignment, dialog->chosen[0], NULL))
        choose_form(dialog, mv_find_form(assignment.typed[MV_KEY_COLLECTIVE], NULL));
    set_assignment_path(dialog, dialog->chosen[0]);
    mv_assignment_clear(&assignment);
    return read_assignment(dialog, &assignment, error);
}

static bool save_starter(Dialog *dialog, GError **error)
{
    g_auto(MvAssignment) assignment = {};

    return read_assignment(dialog, &assignment, error) &&
           mv_write_starter(assignment.form, assignment.typed[MV_KEY_FUNCTION], dialog->chosen[0],
                            error);
}

static bool save_gradebook(Dialog *dialog, GError **error)
{
    return mv_write_gradebook(ended_grading(dialog), dialog->chosen[0], error);
}

static bool save_reports(Dialog *dialog, GError **error)
{
    MvGrading grading = *ended_grading(dialog);

    grading.reports = dialog->chosen[0];
    for (guint i = 0; i < grading.submissions->len; i++)
        if (grading.results[i].outcome != MV_UNFINISHED && !mv_write_report(&grading, i, error))
            return false;
    return true;
}

static void on_response(Dialog *dialog, int response)
{
    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog->chooser));
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    g_autoptr(GError) error = NULL;

    for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);

        if (g_file_peek_path(file) != NULL)
            g_strv_builder_add(paths, g_file_peek_path(file));
    }
    g_strfreev(dialog->chosen);
    dialog->chosen = g_strv_builder_end(paths);
    if (dialog->chosen[0] != NULL && !dialog->use(dialog, &error))
        show_report(dialog, error->message);
    g_clear_object(&dialog->chooser);
}

/* The buttons that ask for a file. */
static const struct {
    const char *id;
    const char *title;
    GtkFileChooserAction action;
    Use use;
} questions[] = {
    {"files", N_("Choose the Files to Check"), GTK_FILE_CHOOSER_ACTION_OPEN, check_chosen},
    {"folder", N_("Choose the Folder of a Class"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
     check_chosen},
    {"assignment", N_("Choose an Assignment File"), GTK_FILE_CHOOSER_ACTION_OPEN, use_assignment},
    {"starter", N_("Save a File to Begin From"), GTK_FILE_CHOOSER_ACTION_SAVE, save_starter},
    {"gradebook", N_("Save the Table for the Gradebook"), GTK_FILE_CHOOSER_ACTION_SAVE,
     save_gradebook},
    {"reports", N_("Choose a Folder for the Reports"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
     save_reports},
};

static void ask(Dialog *dialog, GtkWidget *button)
{
    static const char *const endings[MV_N_LANGUAGES] = {"c", "cpp", "f90", "py"};
    size_t i = 0;

    while (part(dialog, questions[i].id) != button)
        i++;

    g_autofree char *name = g_strdup_printf(
        questions[i].use == save_starter ? "my_%s.%s" : "%s.%s", chosen_form(dialog)->name,
        questions[i].use == save_starter
            ? endings[gtk_drop_down_get_selected(part(dialog, "language"))]
            : "csv");
    g_clear_object(&dialog->chooser);
    dialog->chooser = gtk_file_chooser_native_new(_(questions[i].title), dialog->window,
                                                  questions[i].action, NULL, NULL);
    dialog->use = questions[i].use;
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(dialog->chooser), i == 0);
    if (questions[i].action == GTK_FILE_CHOOSER_ACTION_SAVE)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog->chooser), name);
    g_signal_connect_swapped(dialog->chooser, "response", G_CALLBACK(on_response), dialog);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog->chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog->chooser));
}

/* ---- The dialog's life ---- */

static void follow(Dialog *dialog, const char *id, const char *signal, void (*handler)(Dialog *))
{
    g_signal_connect_swapped(part(dialog, id), signal, G_CALLBACK(handler), dialog);
}

/* The builder holds the window, so the dialog lets go of both as the window is destroyed. */
static void on_unrealize(Dialog *dialog)
{
    g_autoptr(GSList) objects = gtk_builder_get_objects(dialog->builder);

    for (GSList *object = objects; object != NULL; object = object->next)
        g_signal_handlers_disconnect_by_data(object->data, dialog);
    stop(dialog);
    g_clear_handle_id(&dialog->timer, g_source_remove);
    if (gtk_window_get_transient_for(dialog->window) != NULL)
        g_object_set_data(G_OBJECT(gtk_window_get_transient_for(dialog->window)), "check", NULL);
    g_object_set_data(G_OBJECT(dialog->window), "dialog", NULL);
}

static Dialog *new_dialog(GtkWindow *parent, MvLoader *loader)
{
    const char *collective = mv_trace_choice(mv_session_playback(mv_loader_session(loader))->trace,
                                             MV_CHOICE_COLLECTIVE);
    Dialog *dialog = g_new0(Dialog, 1);

    dialog->builder = gtk_builder_new_from_resource("/org/mpiviz/MPIViz/dialogs/check-dialog.ui");
    dialog->loader = g_object_ref(loader);
    for (const MvForm *form = mv_forms; form->name != NULL; form++)
        gtk_string_list_append(part(dialog, "collectives"), form->name);
    for (int language = 0; language < MV_N_LANGUAGES; language++)
        gtk_string_list_append(part(dialog, "languages"), mv_language_names[language]);
    choose_form(dialog, mv_find_form(mv_or_empty(collective), NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
        g_signal_connect_swapped(part(dialog, questions[i].id), "clicked", G_CALLBACK(ask), dialog);
    follow(dialog, "collective", "notify::selected", show_assignment);
    follow(dialog, "language", "notify::selected", show_assignment);
    follow(dialog, "function", "changed", show_assignment);
    follow(dialog, "call-as", "changed", show_assignment);
    follow(dialog, "students", "row-selected", show_state);
    follow(dialog, "forget", "clicked", on_forget);
    follow(dialog, "again", "clicked", start);
    follow(dialog, "stop", "clicked", stop);
    follow(dialog, "step_through", "clicked", on_step_through);
    follow(dialog, "dialog", "unrealize", on_unrealize);
    set_assignment_path(dialog, NULL);
    show_state(dialog);
    dialog->window = mv_present_dialog(dialog->builder, parent);
    g_object_set_data_full(G_OBJECT(dialog->window), "dialog", dialog, free_dialog);
    g_object_set_data(G_OBJECT(parent), "check", dialog);
    return dialog;
}

/* “Step Through” only hides the dialog, so a class's results are still there afterwards. */
void mv_show_check(GtkWindow *parent, MvLoader *loader, const char *path)
{
    Dialog *dialog = g_object_get_data(G_OBJECT(parent), "check");

    dialog = dialog != NULL ? dialog : new_dialog(parent, loader);
    gtk_window_present(dialog->window);
    if (path != NULL && dialog->timer == 0) {
        g_strfreev(dialog->chosen);
        dialog->chosen = g_strdupv((char *[]){(char *)path, NULL});
        check_chosen(dialog, NULL);
    }
}
