#include "window.h"

#include "actions.h"
#include "call-list.h"
#include "code-pane.h"
#include "describe.h"
#include "dialogs.h"
#include "history.h"
#include "legend.h"
#include "narrate.h"
#include "scenario-panel.h"
#include "step-bar.h"
#include "trace-menus.h"

enum { PROGRESS_INTERVAL_MS = 200 };

struct _MvWindow {
    AdwApplicationWindow parent_instance;
    MvSession *session;
    MvMoment code_moment; /* what the code pane shows */

    AdwWindowTitle *title;
    GMenu *recent_menu;
    GMenu *examples_menu;
    GtkWidget *run_button;
    GtkWidget *cancel_button;
    GtkSpinner *spinner;
    GtkWidget *problem_bar;
    GtkLabel *problem_label;
    GtkLabel *call_label;
    GtkLabel *step_label;
    GtkButton *source_badge;
    GtkWidget *arrangements; /* a button for each, in order */
    AdwToastOverlay *toasts;
    MvCodePane *code_pane;
    GtkToggleButton *code_button;
    MvCallList *call_list;
    GtkWidget *import_bar;
    GtkProgressBar *import_progress;
    guint progress_timer;
    MvCanvas *canvas;
    MvScenarioPanel *scenario_panel;
    MvStepBar *step_bar;
    MvHistory *history;
    MvLegend *legend;
    GtkLabel *status;
};

G_DEFINE_FINAL_TYPE(MvWindow, mv_window, ADW_TYPE_APPLICATION_WINDOW)

static char *describe_status(MvWindow *self)
{
    const MvPlayback *playback = mv_session_playback(self->session);
    char *pointed = mv_canvas_status(self->canvas);

    if (pointed != NULL)
        return pointed;
    if (mv_session_is_running(self->session))
        return g_strdup(_("Running on MPI…"));
    if (mv_session_is_loading(self->session) || playback == NULL)
        return g_strdup(_("Working…"));
    return mv_describe_provenance(playback->trace);
}

/* A label's text is its accessible name, until that is set again. */
static void update_status(MvWindow *self)
{
    g_autofree char *text = describe_status(self);

    if (g_str_equal(text, gtk_label_get_text(self->status)))
        return;
    gtk_label_set_text(self->status, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->status), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Status"), -1);
}

static gboolean show_progress(void *data)
{
    MvWindow *self = data;
    double progress = mv_session_progress(self->session);

    gtk_widget_set_visible(self->import_bar, progress >= 0);
    gtk_progress_bar_set_fraction(self->import_progress, MAX(progress, 0));
    return G_SOURCE_CONTINUE;
}

static void on_activity(MvWindow *self)
{
    const char *problem = mv_session_problem(self->session);
    bool running = mv_session_is_running(self->session);

    gtk_label_set_text(self->problem_label, problem != NULL ? problem : "");
    gtk_widget_set_visible(self->problem_bar, problem != NULL);
    gtk_widget_set_visible(self->run_button, !running);
    gtk_widget_set_visible(self->cancel_button, running);
    gtk_spinner_set_spinning(self->spinner, running || mv_session_is_loading(self->session));
    g_clear_handle_id(&self->progress_timer, g_source_remove);
    gtk_widget_set_visible(self->import_bar, FALSE);
    if (mv_session_is_loading(self->session))
        self->progress_timer = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, self);
    update_status(self);
}

static void update_title(MvWindow *self)
{
    const char *path = mv_session_path(self->session);
    g_autofree char *name = path != NULL ? g_filename_display_basename(path) : g_strdup("");

    adw_window_title_set_subtitle(self->title, name);
}

static void on_drawn(MvWindow *self)
{
    MvMoment moment = mv_canvas_moment(self->canvas);

    if (moment.step != self->code_moment.step || moment.phase != self->code_moment.phase)
        mv_code_pane_show(self->code_pane, mv_session_playback(self->session)->trace, moment);
    self->code_moment = moment;
    update_status(self);
}

static void on_set_aside(MvWindow *self, const char *path)
{
    AdwToast *toast = adw_toast_new(_("The run has finished."));

    adw_toast_set_button_label(toast, _("Replay"));
    adw_toast_set_action_name(toast, "win.open-path");
    adw_toast_set_action_target_value(toast, g_variant_new_bytestring(path));
    adw_toast_set_timeout(toast, 0);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

static void on_filed(MvWindow *self, const char *path)
{
    mv_recent_add(path);
    mv_menu_list_recent(self->recent_menu);
    update_title(self);
}

static void on_loaded(MvWindow *self)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;
    g_autofree char *call = mv_describe_call(trace);
    const char *flaw = !trace->complete           ? _("incomplete")
                       : mv_trace_is_wrong(trace) ? _("wrong result")
                                                  : NULL;
    g_autofree char *source = g_strjoin(", ", mv_describe_source(trace), flaw, NULL);
    GtkWidget *button = gtk_widget_get_first_child(self->arrangements);
    const char *kind = flaw != NULL                  ? "flawed"
                       : mv_trace_is_modelled(trace) ? "simulated"
                                                     : "measured";

    gtk_label_set_text(self->call_label, call);
    gtk_button_set_label(self->source_badge, source);
    gtk_widget_set_css_classes(GTK_WIDGET(self->source_badge),
                               (const char *[]){"badge", kind, NULL});
    for (MvArrangement i = 0; i < MV_N_ARRANGEMENTS;
         i++, button = gtk_widget_get_next_sibling(button))
        gtk_widget_set_visible(button, mv_arrangement_applies(i, trace));
    gtk_widget_set_visible(self->arrangements, mv_arrangement_applies(MV_ARRANGE_TREE, trace) ||
                                                   mv_arrangement_applies(MV_ARRANGE_HOSTS, trace));
    g_action_group_change_action_state(
        G_ACTION_GROUP(self), "arrange",
        g_variant_new_int32((int)mv_canvas_arrangement(self->canvas)));
    gtk_widget_set_visible(GTK_WIDGET(self->code_button), !trace->is_program);
    if (trace->is_program)
        gtk_toggle_button_set_active(self->code_button, FALSE);
    self->code_moment.step = -1;
    update_title(self);
}

static void on_moved(MvWindow *self)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;
    int step = mv_session_step(self->session);
    g_autofree char *text = step > 0 && step <= trace->last_step
                                ? g_strdup_printf(_("Step %d of %d"), step, trace->last_step)
                                : mv_narrate_heading(trace, step);

    gtk_label_set_text(self->step_label, text);
}

static gboolean mv_window_close_request(GtkWindow *window)
{
    mv_session_close(MV_WINDOW(window)->session);
    return GTK_WINDOW_CLASS(mv_window_parent_class)->close_request(window);
}

/* A task may keep the session after the window has gone. */
static void mv_window_dispose(GObject *object)
{
    MvWindow *self = MV_WINDOW(object);

    g_clear_handle_id(&self->progress_timer, g_source_remove);
    g_signal_handlers_disconnect_by_data(self->session, self);
    G_OBJECT_CLASS(mv_window_parent_class)->dispose(object);
}

static void mv_window_finalize(GObject *object)
{
    g_object_unref(MV_WINDOW(object)->session);
    G_OBJECT_CLASS(mv_window_parent_class)->finalize(object);
}

static void mv_window_class_init(MvWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = mv_window_dispose;
    G_OBJECT_CLASS(klass)->finalize = mv_window_finalize;
    GTK_WINDOW_CLASS(klass)->close_request = mv_window_close_request;
    g_type_ensure(MV_TYPE_CALL_LIST);
    g_type_ensure(MV_TYPE_CANVAS);
    g_type_ensure(MV_TYPE_CODE_PANE);
    g_type_ensure(MV_TYPE_SCENARIO_PANEL);
    g_type_ensure(MV_TYPE_STEP_BAR);
    g_type_ensure(MV_TYPE_HISTORY);
    g_type_ensure(MV_TYPE_LEGEND);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/mpiviz/MPIViz/window.ui");
#define BIND(child) gtk_widget_class_bind_template_child(widget_class, MvWindow, child)
    BIND(title);
    BIND(recent_menu);
    BIND(examples_menu);
    BIND(run_button);
    BIND(cancel_button);
    BIND(spinner);
    BIND(problem_bar);
    BIND(problem_label);
    BIND(call_label);
    BIND(step_label);
    BIND(source_badge);
    BIND(arrangements);
    BIND(toasts);
    BIND(code_pane);
    BIND(code_button);
    BIND(call_list);
    BIND(import_bar);
    BIND(import_progress);
    BIND(canvas);
    BIND(scenario_panel);
    BIND(step_bar);
    BIND(history);
    BIND(legend);
    BIND(status);
}

static void mv_window_init(MvWindow *self)
{
    MvSession *session = self->session = mv_session_new();

    gtk_widget_init_template(GTK_WIDGET(self));
    mv_canvas_watch(self->canvas, session);
    mv_scenario_panel_watch(self->scenario_panel, session);
    mv_call_list_watch(self->call_list, session);
    mv_step_bar_watch(self->step_bar, session);
    mv_history_watch(self->history, session);
    mv_legend_watch(self->legend, session);
    mv_install_actions(GTK_APPLICATION_WINDOW(self), session, self->canvas);
    mv_accept_dropped_files(GTK_WIDGET(self), session);
    mv_menu_list_recent(self->recent_menu);
    mv_menu_list_examples(self->examples_menu);

    g_signal_connect_swapped(session, "loaded", G_CALLBACK(on_loaded), self);
    g_signal_connect_swapped(session, "moved", G_CALLBACK(on_moved), self);
    g_signal_connect_swapped(session, "activity", G_CALLBACK(on_activity), self);
    g_signal_connect_swapped(session, "filed", G_CALLBACK(on_filed), self);
    g_signal_connect_swapped(self->canvas, "drawn", G_CALLBACK(on_drawn), self);
    g_signal_connect_swapped(session, "set-aside", G_CALLBACK(on_set_aside), self);
    gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(self->canvas));
}

GtkWindow *mv_window_new(GtkApplication *application, const char *path)
{
    MvWindow *self = g_object_new(MV_TYPE_WINDOW, "application", application, NULL);

    if (path != NULL)
        mv_session_open(self->session, path);
    else
        mv_session_simulate(self->session, &(MvChoices){0});
    return GTK_WINDOW(self);
}
