#include "viz/window/dialogs/compare-dialog.h"

#include "algorithms/schedule.h"
#include "engine/compare/compare.h"
#include "engine/compare/describe-comparison.h"
#include "engine/compare/table.h"
#include "viz/draw/charts/curves.h"
#include "viz/window/canvas/widget-painter.h"
#include "viz/window/dialogs/dialogs.h"
#include "viz/window/state/tasks.h"

typedef struct {
    GtkWindow *window;
    GtkLabel *title;
    GtkGrid *table;
    GtkLabel *notes;
    GtkLabel *verdict;
    GtkWidget *plot;
    GtkToggleButton *over_ranks;
    MvLoader *loader;
    MvTrace *trace;
    GCancellable *working;
    MvComparison *comparison;
    GtkButton *headings[MV_COLUMN_MEASURED];
    MvTableColumn sorted_by;
    bool descending;
} Dialog;

typedef struct {
    MvTrace *trace;
    MvAxis axis;
} Request;

static void free_dialog(void *data)
{
    Dialog *dialog = data;

    g_cancellable_cancel(dialog->working);
    g_clear_object(&dialog->working);
    g_clear_pointer(&dialog->comparison, mv_comparison_free);
    mv_trace_unref(dialog->trace);
    g_object_unref(dialog->loader);
    g_free(dialog);
}

static void free_request(void *request)
{
    mv_trace_unref(((Request *)request)->trace);
    g_free(request);
}

/* Each algorithm has its own topology, unless the user has chosen another. */
static void compare(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const Request *request = data;
    MvChoices choices = *mv_trace_choices(request->trace);
    GError *error = NULL;

    choices.text[MV_CHOICE_ALGORITHM] = NULL;
    if (mv_is_on_own_topology(request->trace))
        choices.text[MV_CHOICE_TOPOLOGY] = NULL;

    MvComparison *comparison = mv_compare(&choices, request->axis, cancellable, &error);
    if (comparison != NULL)
        g_task_return_pointer(task, comparison, (GDestroyNotify)mv_comparison_free);
    else
        g_task_return_error(task, error);
}

static void on_row_button(GtkWidget *button, Dialog *dialog)
{
    const MvContender *contender = g_object_get_data(G_OBJECT(button), "contender");
    MvChoices choices = mv_contender_choices(dialog->comparison, contender);

    if (g_object_get_data(G_OBJECT(button), "beside") != NULL)
        mv_loader_compare(dialog->loader, contender->algorithm->name);
    else
        mv_loader_simulate(dialog->loader, &choices);
    gtk_window_destroy(dialog->window);
}

static void add_button(Dialog *dialog, const MvContender *contender, bool beside, guint column,
                       guint row)
{
    const char *label = beside ? _("Side by Side") : _("Show");
    g_autofree char *name = g_strjoin(": ", label, mv_contender_title(contender), NULL);
    GtkWidget *button = gtk_button_new_with_label(label);

    gtk_widget_add_css_class(button, "flat");
    gtk_accessible_reset_relation(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    g_object_set_data(G_OBJECT(button), "contender", (void *)contender);
    g_object_set_data(G_OBJECT(button), "beside", GINT_TO_POINTER(beside));
    g_signal_connect(button, "clicked", G_CALLBACK(on_row_button), dialog);
    gtk_grid_attach(dialog->table, button, (int)column + beside, (int)row, 1, 1);
}

/* A NULL contender gives the lower bounds. */
static void add_row(Dialog *dialog, const MvContender *contender, guint row)
{
    MvTableColumn n_columns = mv_n_columns(dialog->comparison);

    for (MvTableColumn column = 0; column < n_columns; column++) {
        g_autofree char *text = mv_table_text(dialog->comparison, contender, column);
        GtkWidget *label = gtk_label_new(text);

        gtk_label_set_xalign(GTK_LABEL(label), column >= MV_COLUMN_STEPS ? 1.0F : 0.0F);
        gtk_widget_set_margin_start(label, 8);
        gtk_widget_set_margin_end(label, 8);
        gtk_widget_set_size_request(label, -1, 24);
        if (contender == NULL)
            gtk_widget_add_css_class(label, "heading");
        gtk_grid_attach(dialog->table, label, (int)column, (int)row, 1, 1);
    }
    for (int beside = 0; beside < 2 && contender != NULL && contender->refusal == NULL; beside++)
        add_button(dialog, contender, beside == 1, n_columns, row);
}

/* The headings stay, so the one that was clicked keeps the keyboard's focus. */
static void fill_table(Dialog *dialog)
{
    g_autoptr(GPtrArray) rows =
        mv_sort_contenders(dialog->comparison, dialog->sorted_by, dialog->descending);

    for (MvTableColumn column = 0; column < G_N_ELEMENTS(dialog->headings); column++) {
        const char *arrow = dialog->descending ? "▼" : "▲";
        g_autofree char *text = g_strjoin(" ", mv_column_heading(column),
                                          column == dialog->sorted_by ? arrow : NULL, NULL);

        gtk_button_set_label(dialog->headings[column], text);
        gtk_label_set_xalign(GTK_LABEL(gtk_button_get_child(dialog->headings[column])),
                             column >= MV_COLUMN_STEPS ? 1.0F : 0.0F);
    }
    while (gtk_grid_get_child_at(dialog->table, 0, 1) != NULL)
        gtk_grid_remove_row(dialog->table, 1);
    for (guint i = 0; i < rows->len; i++)
        add_row(dialog, rows->pdata[i], i + 1);
    if (mv_has_bounds(dialog->comparison))
        add_row(dialog, NULL, rows->len + 1);
}

/* A second click turns the order round. */
static void on_heading(GtkWidget *button, Dialog *dialog)
{
    int column = 0;

    gtk_grid_query_child(dialog->table, button, &column, NULL, NULL, NULL);
    dialog->descending = (MvTableColumn)column == dialog->sorted_by && !dialog->descending;
    dialog->sorted_by = (MvTableColumn)column;
    if (dialog->comparison != NULL)
        fill_table(dialog);
}

static void add_headings(Dialog *dialog)
{
    for (MvTableColumn column = 0; column < G_N_ELEMENTS(dialog->headings); column++) {
        GtkWidget *button = gtk_button_new_with_label(mv_column_heading(column));

        gtk_widget_add_css_class(button, "flat");
        gtk_widget_set_tooltip_text(button, _("Sort by this column"));
        g_signal_connect(button, "clicked", G_CALLBACK(on_heading), dialog);
        gtk_grid_attach(dialog->table, button, (int)column, 0, 1, 1);
        dialog->headings[column] = GTK_BUTTON(button);
    }
}

static void on_compared(GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    MvComparison *comparison = g_task_propagate_pointer(G_TASK(result), &error);
    Dialog *dialog = data;

    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    if (comparison == NULL) {
        gtk_label_set_text(dialog->verdict, error->message);
        return;
    }

    g_autofree char *title = mv_describe_comparison(comparison);
    g_autofree char *verdict = mv_describe_verdict(comparison);
    g_autofree char *notes = mv_describe_table(comparison);
    g_clear_pointer(&dialog->comparison, mv_comparison_free);
    dialog->comparison = comparison;
    gtk_label_set_text(dialog->title, title);
    gtk_label_set_text(dialog->verdict, verdict);
    gtk_label_set_text(dialog->notes, notes);
    fill_table(dialog);
    gtk_widget_queue_draw(dialog->plot);
}

static void start(Dialog *dialog)
{
    Request request = {mv_trace_ref(dialog->trace), gtk_toggle_button_get_active(dialog->over_ranks)
                                                        ? MV_OVER_RANKS
                                                        : MV_OVER_COUNT};

    gtk_label_set_text(dialog->verdict, _("Working…"));
    mv_task_start(mv_task_replacing(NULL, &dialog->working, on_compared, dialog),
                  g_memdup2(&request, sizeof request), free_request, compare);
}

static void draw_plot(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    const Dialog *dialog = data;
    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(area), cr);

    if (dialog->comparison != NULL)
        mv_draw_plot(painter, &dialog->comparison->plot, width, height);
}

void mv_show_comparison(GtkWindow *parent, MvLoader *loader)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource("/org/mpiviz/MPIViz/dialogs/compare-dialog.ui");
    Dialog *dialog = g_new0(Dialog, 1);

#define BIND(name) dialog->name = (void *)gtk_builder_get_object(builder, #name)
    BIND(title);
    BIND(table);
    BIND(notes);
    BIND(verdict);
    BIND(plot);
    BIND(over_ranks);
    add_headings(dialog);
    dialog->sorted_by = MV_UNSORTED;
    dialog->loader = g_object_ref(loader);
    dialog->trace = mv_trace_ref(mv_session_playback(mv_loader_session(loader))->trace);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(dialog->plot), draw_plot, dialog, NULL);
    g_signal_connect_swapped(dialog->over_ranks, "toggled", G_CALLBACK(start), dialog);
    dialog->window = mv_present_dialog(builder, parent);
    g_object_set_data_full(G_OBJECT(dialog->window), "dialog", dialog, free_dialog);
    g_signal_connect_swapped(dialog->window, "unrealize", G_CALLBACK(mv_task_cancel),
                             &dialog->working);
    start(dialog);
}
