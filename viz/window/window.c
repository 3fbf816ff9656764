#include "viz/window/window.h"

#include "analysis/text/describe.h"
#include "base/text.h"
#include "viz/window/actions.h"
#include "viz/window/files.h"
#include "viz/window/navigation.h"
#include "viz/window/panels/call-list.h"
#include "viz/window/panels/predict-bar.h"
#include "viz/window/panels/side-panel.h"
#include "viz/window/panels/step-bar.h"
#include "viz/window/panels/view-bar.h"
#include "viz/window/prose.h"
#include "viz/window/state/preferences.h"
#include "viz/window/trace-menus.h"
#include "viz/window/view-requests.h"

/* The rows that a legend keeps room for. */
enum { LEGEND_ROWS_BESIDE = 5, LEGEND_ROWS_UNDER = 2 };

struct _MvWindow {
    AdwApplicationWindow parent_instance;
    MvSession *session;
    MvLoader *loader;
    MvWindowContext context;

    GtkWidget *content;
    GtkWidget *header;
    AdwWindowTitle *title;
    GMenu *recent_menu;
    GMenu *examples_menu;
    GMenu *lessons_menu;
    GtkWidget *predict_button;
    GtkWidget *compare_button;
    GtkWidget *run_button;
    GtkWidget *cancel_button;
    GtkSpinner *spinner;
    GtkWidget *problem_bar;
    GtkLabel *problem_label;
    GtkWidget *progress_row;
    GtkProgressBar *progress;
    GtkButton *stop_button;
    AdwToastOverlay *toasts;
    MvViewer *viewer;
    MvPredictBar *predict_bar;
    AdwBin *under_overview;
    GtkWidget *footer;
    MvStepBar *step_bar;
    GtkWidget *overview_hint;
    MvViewBar *view_bar;
    MvCallList *call_list;
    MvSidePanel *side_panel;
    GtkLabel *status;
};

G_DEFINE_FINAL_TYPE(MvWindow, mv_window, ADW_TYPE_APPLICATION_WINDOW)

static char *describe_status(MvWindow *self)
{
    const MvPlayback *playback = mv_session_playback(self->session);
    char *pointed = mv_viewer_status(self->viewer);

    if (pointed != NULL)
        return pointed;
    if (mv_session_is_running(self->session))
        return g_strdup(_("Running on MPI…"));
    if (mv_session_is_loading(self->session) || playback == NULL)
        return g_strdup(_("Working…"));
    return mv_describe_provenance(mv_session_shows_overview(self->session)
                                      ? mv_trace_whole(playback->trace)
                                      : playback->trace);
}

/* A label's text is its accessible name, until that is set again. */
static void update_status(MvWindow *self)
{
    g_autofree char *whole = describe_status(self);
    g_autofree char *text = mv_abridge(whole, MV_MAX_PROSE);

    if (g_str_equal(text, gtk_label_get_text(self->status)))
        return;
    gtk_label_set_text(self->status, text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->status), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Status"), -1);
}

static void update_progress(MvWindow *self)
{
    double progress = mv_session_progress(self->session);
    bool exports = mv_session_is_exporting(self->session);

    gtk_widget_set_visible(self->progress_row, progress >= 0);
    gtk_progress_bar_set_fraction(self->progress, MAX(progress, 0));
    gtk_progress_bar_set_text(self->progress, exports ? _("Exporting") : _("Importing"));
    gtk_button_set_label(self->stop_button, exports ? _("Cancel Export") : _("Cancel Import"));
}

static void update_problem(MvWindow *self)
{
    const char *problem = mv_session_problem(self->session);

    mv_label_set_prose(self->problem_label, problem);
    gtk_widget_set_visible(self->problem_bar, problem != NULL);
}

static void update_busy(MvWindow *self)
{
    gtk_spinner_set_spinning(self->spinner, mv_session_is_running(self->session) ||
                                                mv_session_is_loading(self->session));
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
    MvCanvas *canvas = mv_viewer_canvas(self->viewer, MV_MAIN);
    MvLegendSet items =
        mv_canvas_legend(canvas) | mv_canvas_legend(mv_viewer_canvas(self->viewer, MV_BESIDE));

    mv_side_panel_show_moment(self->side_panel, mv_canvas_moment(canvas));
    mv_legend_show(mv_side_panel_legend(self->side_panel), items);
    mv_legend_show(mv_viewer_legend(self->viewer), items);
    update_status(self);
}

static void reserve_legends(MvWindow *self)
{
    mv_legend_reserve(mv_side_panel_legend(self->side_panel), LEGEND_ROWS_BESIDE);
    mv_legend_reserve(mv_viewer_legend(self->viewer), LEGEND_ROWS_UNDER);
}

static void on_run_kept(MvWindow *self, const char *path)
{
    AdwToast *toast = adw_toast_new(_("The run has finished."));

    adw_toast_set_button_label(toast, _("Replay"));
    adw_toast_set_action_name(toast, "win.open-path");
    adw_toast_set_action_target_value(toast, g_variant_new_bytestring(path));
    adw_toast_set_timeout(toast, 0);
    adw_toast_overlay_add_toast(self->toasts, toast);
}

static void on_exported(MvWindow *self)
{
    adw_toast_overlay_add_toast(self->toasts, adw_toast_new(_("The export has been written.")));
}

static void on_file_used(MvWindow *self, const char *path)
{
    mv_recent_add(path);
    mv_menu_list_recent(self->recent_menu);
}

/* The buttons give way, so that the window fits a small screen in any font and language. */
static void let_labels_shrink(GtkWidget *widget)
{
    if (GTK_IS_LABEL(widget))
        gtk_label_set_ellipsize(GTK_LABEL(widget), PANGO_ELLIPSIZE_END);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        if (!GTK_IS_POPOVER(child))
            let_labels_shrink(child);
}

/* Only what the trace on screen can use is in the header. */
static void update_header(MvWindow *self)
{
    const MvPlayback *playback = mv_session_playback(self->session);
    bool is_program = playback != NULL && playback->trace->scenario == NULL;
    bool is_running = mv_session_is_running(self->session);
    bool shows_steps = !mv_session_shows_overview(self->session);

    gtk_widget_set_visible(self->predict_button, shows_steps);
    gtk_widget_set_visible(self->compare_button, shows_steps);
    gtk_widget_set_visible(self->run_button, !is_program && !is_running);
    gtk_widget_set_visible(self->cancel_button, is_running);
}

static void rescue_focus(MvWindow *self)
{
    GtkWidget *focus = gtk_window_get_focus(GTK_WINDOW(self));

    if (focus == NULL || !gtk_widget_is_visible(focus))
        mv_viewer_focus_picture(self->viewer);
}

/* GTK 4.8 leaves the focus in a submenu that has closed, and then no key works. */
static void rescue_focus_from_menus(MvWindow *self, GtkWidget *widget)
{
    if (GTK_IS_POPOVER_MENU(widget))
        g_signal_connect_object(widget, "closed", G_CALLBACK(rescue_focus), self,
                                G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    else
        for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
             child = gtk_widget_get_next_sibling(child))
            rescue_focus_from_menus(self, child);
}

/* Decides what is on screen, from the session and the switches. */
static void update_layout(MvWindow *self)
{
    const MvWindowContext *context = &self->context;
    bool presents = mv_context_is_on(context, "present");
    bool predicts = mv_context_is_on(context, "predict");
    bool explains = mv_context_is_on(context, "explain");
    bool is_bare = presents || !mv_context_is_on(context, "side-panel");
    bool shows_overview = mv_session_shows_overview(self->session);

    update_header(self);
    mv_viewer_set_layout(self->viewer,
                         (MvViewerLayout){
                             .presents = presents,
                             .stands_alone = is_bare,
                             .hides_algorithm = mv_session_hides_future(self->session) && !predicts,
                             .has_caption = !predicts && !(shows_overview && explains),
                         });
    mv_side_panel_set_switches(self->side_panel,
                               (MvSideSwitches){.is_bare = is_bare,
                                                .code = mv_context_is_on(context, "code"),
                                                .explain = explains});
    gtk_widget_set_visible(GTK_WIDGET(self->predict_bar), predicts);
    gtk_widget_set_visible(GTK_WIDGET(self->step_bar), !shows_overview);
    mv_step_bar_show_buttons(self->step_bar, !presents);
    gtk_widget_set_visible(self->overview_hint, !presents && shows_overview);
    gtk_widget_set_visible(GTK_WIDGET(self->view_bar), !presents);
    /* A lesson chooses its own calls. */
    mv_call_list_set_hidden(self->call_list,
                            presents || shows_overview ||
                                mv_lesson_bar_view_request(context->lesson_bar) != NULL);
    rescue_focus(self);
}

static void update_presenting(MvWindow *self)
{
    bool presents = mv_context_is_on(&self->context, "present");
    bool is_blank = presents && mv_context_is_on(&self->context, "blank");
    GtkWidget *window = GTK_WIDGET(self);

    gtk_widget_set_visible(self->header, !presents);
    gtk_widget_set_visible(GTK_WIDGET(self->status), !presents);
    (presents ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(window, "presenting");
    (is_blank ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(window, "blank");
    gtk_widget_set_opacity(self->content, !is_blank);
    (presents ? gtk_window_fullscreen : gtk_window_unfullscreen)(GTK_WINDOW(self));
    if (!presents)
        mv_context_switch(&self->context, "blank", false);
}

static void on_state_changed(MvWindow *self, const char *action)
{
    static const char *const switches[] = {"present", "predict", "side-panel",
                                           "code",    "explain", NULL};

    if (g_str_equal(action, "present") || g_str_equal(action, "blank"))
        update_presenting(self);
    if (g_strv_contains(switches, action))
        update_layout(self);
}

static void on_document_changed(MvWindow *self)
{
    if (mv_session_playback(self->session)->trace->scenario == NULL)
        mv_context_switch(&self->context, "code", false);
    reserve_legends(self);
}

static gboolean mv_window_close_request(GtkWindow *window)
{
    mv_loader_close(MV_WINDOW(window)->loader);
    mv_session_set_playing(MV_WINDOW(window)->session, false);
    return GTK_WINDOW_CLASS(mv_window_parent_class)->close_request(window);
}

/* A task may keep the loader and the session after the window has gone. */
static void mv_window_dispose(GObject *object)
{
    MvWindow *self = MV_WINDOW(object);

    g_signal_handlers_disconnect_by_data(self->loader, self);
    g_signal_handlers_disconnect_by_data(self->loader, &self->context);
    g_signal_handlers_disconnect_by_data(self->session, self);
    g_signal_handlers_disconnect_by_data(self->session, &self->context);
    g_object_set_data(object, "chooser", NULL);
    G_OBJECT_CLASS(mv_window_parent_class)->dispose(object);
}

static void mv_window_finalize(GObject *object)
{
    MvWindow *self = MV_WINDOW(object);

    g_clear_pointer(&self->context.command_line, mv_view_request_free);
    g_object_unref(self->context.selection);
    g_object_unref(self->loader);
    g_object_unref(self->session);
    G_OBJECT_CLASS(mv_window_parent_class)->finalize(object);
}

static void mv_window_class_init(MvWindowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = mv_window_dispose;
    G_OBJECT_CLASS(klass)->finalize = mv_window_finalize;
    GTK_WINDOW_CLASS(klass)->close_request = mv_window_close_request;
    g_type_ensure(MV_TYPE_CALL_LIST);
    g_type_ensure(MV_TYPE_VIEWER);
    g_type_ensure(MV_TYPE_PREDICT_BAR);
    g_type_ensure(MV_TYPE_STEP_BAR);
    g_type_ensure(MV_TYPE_VIEW_BAR);
    g_type_ensure(MV_TYPE_SIDE_PANEL);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/mpiviz/MPIViz/window.ui");
#define BIND(child) gtk_widget_class_bind_template_child(widget_class, MvWindow, child)
    BIND(content);
    BIND(header);
    BIND(title);
    BIND(recent_menu);
    BIND(examples_menu);
    BIND(lessons_menu);
    BIND(predict_button);
    BIND(compare_button);
    BIND(run_button);
    BIND(cancel_button);
    BIND(spinner);
    BIND(problem_bar);
    BIND(problem_label);
    BIND(progress_row);
    BIND(progress);
    BIND(stop_button);
    BIND(toasts);
    BIND(viewer);
    BIND(predict_bar);
    BIND(under_overview);
    BIND(footer);
    BIND(step_bar);
    BIND(overview_hint);
    BIND(view_bar);
    BIND(call_list);
    BIND(side_panel);
    BIND(status);
}

static void connect_widgets(MvWindow *self)
{
    MvSession *session = self->session;
    MvSelection *selection = self->context.selection;

    mv_viewer_set_session(self->viewer, session, selection);
    mv_call_list_set_session(self->call_list, session, self->loader);
    mv_step_bar_set_session(self->step_bar, session);
    mv_view_bar_set_session(self->view_bar, session);
    mv_predict_bar_set_session(self->predict_bar, session, selection);
    mv_side_panel_connect(self->side_panel, self->loader, selection, self->under_overview);
    mv_navigation_connect(&self->context);
    mv_view_requests_connect(&self->context);
    mv_install_actions(&self->context);
    mv_accept_dropped_files(&self->context);
}

static void follow_session(MvWindow *self)
{
    static const char *const layout_changes[] = {"notify::document", "notify::shows-overview",
                                                 "notify::hides-future"};
    MvSession *session = self->session;

    /* The layout follows after the viewer, which makes the picture visible for the focus. */
    for (size_t i = 0; i < G_N_ELEMENTS(layout_changes); i++)
        g_signal_connect_data(session, layout_changes[i], G_CALLBACK(update_layout), self, NULL,
                              G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_swapped(session, "notify::document", G_CALLBACK(on_document_changed), self);
    g_signal_connect_swapped(session, "notify::view", G_CALLBACK(reserve_legends), self);
    g_signal_connect_swapped(session, "notify::running", G_CALLBACK(update_header), self);
    g_signal_connect_swapped(session, "notify::path", G_CALLBACK(update_title), self);
    g_signal_connect_swapped(session, "notify::problem", G_CALLBACK(update_problem), self);
    g_signal_connect_swapped(session, "notify::loading", G_CALLBACK(update_busy), self);
    g_signal_connect_swapped(session, "notify::running", G_CALLBACK(update_busy), self);
    g_signal_connect_swapped(session, "notify::progress", G_CALLBACK(update_progress), self);
    g_signal_connect_swapped(session, "notify::exporting", G_CALLBACK(update_progress), self);
    g_signal_connect_swapped(self->loader, "file-used", G_CALLBACK(on_file_used), self);
    g_signal_connect_swapped(self->loader, "exported", G_CALLBACK(on_exported), self);
    g_signal_connect_swapped(self->loader, "run-kept", G_CALLBACK(on_run_kept), self);
}

static void mv_window_init(MvWindow *self)
{
    MvSession *session = self->session = mv_session_new();

    self->loader = mv_loader_new(session);
    gtk_widget_init_template(GTK_WIDGET(self));
    self->context = (MvWindowContext){.window = GTK_WINDOW(self),
                                      .session = session,
                                      .loader = self->loader,
                                      .selection = mv_selection_new(session),
                                      .viewer = self->viewer,
                                      .lesson_bar = mv_side_panel_lesson_bar(self->side_panel),
                                      .toasts = self->toasts,
                                      .pending_step = MV_NO_STEP,
                                      .question_step = MV_NO_STEP};
    connect_widgets(self);
    mv_apply_preferences(GTK_APPLICATION_WINDOW(self), session);
    mv_menu_list_recent(self->recent_menu);
    mv_menu_list_shipped(self->examples_menu, MV_EXAMPLES);
    mv_menu_list_shipped(self->lessons_menu, MV_LESSONS);

    follow_session(self);
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        g_signal_connect_swapped(mv_viewer_canvas(self->viewer, column), "drawn",
                                 G_CALLBACK(on_drawn), self);
    g_signal_connect_swapped(mv_viewer_overview(self->viewer), "status-changed",
                             G_CALLBACK(update_status), self);
    g_signal_connect_swapped(self->context.lesson_bar, "notify::visible", G_CALLBACK(update_layout),
                             self);
    g_signal_connect(self, "action-state-changed", G_CALLBACK(on_state_changed), NULL);
    let_labels_shrink(self->footer);
    rescue_focus_from_menus(self, self->content);
    reserve_legends(self);
    update_layout(self);
    gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(mv_viewer_canvas(self->viewer, MV_MAIN)));
}

GtkWindow *mv_window_new(GtkApplication *application, MvViewRequest *view_request)
{
    MvWindow *self = g_object_new(MV_TYPE_WINDOW, "application", application, NULL);

    self->context.command_line = view_request;
    mv_view_requests_show(&self->context, view_request);
    return GTK_WINDOW(self);
}

MvWindowContext *mv_window_context(MvWindow *self)
{
    return &self->context;
}
