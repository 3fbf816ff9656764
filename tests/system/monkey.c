/* monkey MPIVIZ SEED ACTIONS FILE...: uses the real window at random, with no pause for thought.
 * It runs the programs beside MPIVIZ, opens the files, and writes into the current folder. */
#include <string.h>

#include "base/programs.h"
#include "config.h"
#include "viz/window/dialogs/check-dialog.h"
#include "viz/window/exports.h"
#include "viz/window/panels/algorithm-chooser.h"
#include "viz/window/window.h"

#define ANY(array) (array)[g_random_int_range(0, G_N_ELEMENTS(array))]

static GtkWindow *window;
static char **files;
static int n_left;

static bool one_in(int n)
{
    return g_random_int_range(0, n) == 0;
}

static const char *any_file(void)
{
    return files[g_random_int_range(0, (int)g_strv_length(files))];
}

static void activate(const char *detailed_name)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) argument = NULL;

    g_action_parse_detailed_name(detailed_name, &name, &argument, NULL);
    g_action_group_activate_action(G_ACTION_GROUP(window), name, argument);
}

static void press_key(void)
{
    g_auto(GStrv) actions = g_strsplit(
        "step step step step step back back reset finish play scale-speed(2.0) fit look((0,0,2)) "
        "look((0,0,-1)) look((1,1,0)) view::tree view::network view::hosts view::cube view::memory "
        "view::timeline view::real-time view::overview view::overview go-in go-in go-in go-out "
        "view::matrix next-rank(1) next-rank(-1) next-value next-message go-to-rank escape code "
        "explain history numbers buffers side-panel view::every-step "
        "predict turn-page(1) turn-page(-1) copy-command beside(b'simulation') beside(b'ring') "
        "beside(b'linear') beside(b'') dismiss cancel-loading cancel-run",
        " ", -1);

    activate(actions[g_random_int_range(0, (int)g_strv_length(actions))]);
}

static void start_slow_work(void)
{
    static const char *const actions[] = {"run",       "run",     "compare", "details",
                                          "shortcuts", "present", "blank"};
    static const char *const exports[] = {"a.svg", "a.png",  "a.pdf",   "a.html",
                                          "a.csv", "a.json", "no/a.tex"};
    MvWindowContext *context = mv_window_context(MV_WINDOW(window));
    const MvPlayback *playback = mv_session_playback(context->session);
    const char *file = any_file();

    if (playback == NULL || playback->trace->n_ranks > 8)
        return;
    if (one_in(4))
        mv_session_set_step(context->session, g_random_int_range(0, 9));
    else if (one_in(2))
        activate(ANY(actions));
    else if (one_in(2))
        mv_export_from_window(context, ANY(exports));
    else if (one_in(2))
        mv_loader_save(context->loader, one_in(2) ? "a.mpiviz" : "a.otf2");
    else if (g_str_has_suffix(file, ".c"))
        mv_show_check(window, context->loader, file);
    else if (one_in(2))
        mv_loader_compare(context->loader, file);
    else
        mv_export_worksheet_from_window(context, "sheet.pdf");
}

static void open_file(void)
{
    g_action_group_activate_action(G_ACTION_GROUP(window), "open-path",
                                   g_variant_new_bytestring(any_file()));
}

static void use_canvas(MvCanvas *canvas)
{
    MvPoint point = {g_random_double() * gtk_widget_get_width(GTK_WIDGET(canvas)),
                     g_random_double() * gtk_widget_get_height(GTK_WIDGET(canvas))};

    mv_canvas_point_at(canvas, one_in(8) ? NULL : &point);
    if (one_in(4))
        mv_canvas_move(canvas, point, mv_canvas_centre(canvas), g_random_double_range(-3, 5));
    else if (one_in(2))
        mv_canvas_select_at(canvas, point);
}

static void use_overview(MvOverviewCanvas *canvas)
{
    MvPoint point = {g_random_double() * gtk_widget_get_width(GTK_WIDGET(canvas)),
                     g_random_double() * gtk_widget_get_height(GTK_WIDGET(canvas))};

    mv_overview_canvas_point_at(canvas, one_in(8) ? NULL : &point);
    if (one_in(4))
        mv_overview_canvas_look(canvas, point, g_random_double_range(-10, 30));
    else
        mv_overview_canvas_select_at(canvas, point);
}

static void type_into(GtkWidget *text)
{
    static const char *const words[] = {"",  "0", "1",  "2",  "3",   "4",    "5",       "6",
                                        "7", "8", "16", "-1", "300", "<b>&", "1,2,3,4", "1e99"};

    gtk_editable_set_text(GTK_EDITABLE(text), ANY(words));
    if (!one_in(4))
        g_signal_emit_by_name(text, "activate");
}

static guint any_position(GListModel *model)
{
    return g_random_int() % MAX(g_list_model_get_n_items(model), 1);
}

static bool is_picture(GtkWidget *widget)
{
    return MV_IS_CANVAS(widget) || MV_IS_OVERVIEW_CANVAS(widget);
}

/* File dialogs are GTK's own, and they leak. */
static bool asks_for_file(GtkWidget *button)
{
    static const char *const ids[] = {"files",     "folder",  "assignment", "starter",
                                      "gradebook", "reports", NULL};
    const char *id = gtk_buildable_get_buildable_id(GTK_BUILDABLE(button));

    return id != NULL && g_strv_contains(ids, id);
}

/* A button with an action is as good as its key. */
static bool is_control(GtkWidget *widget)
{
    return is_picture(widget) || GTK_IS_LIST_VIEW(widget) || GTK_IS_TEXT(widget) ||
           GTK_IS_DROP_DOWN(widget) || GTK_IS_LIST_BOX_ROW(widget) ||
           GTK_IS_FLOW_BOX_CHILD(widget) || GTK_IS_COLUMN_VIEW(widget) ||
           (GTK_IS_BUTTON(widget) && !asks_for_file(widget) &&
            gtk_actionable_get_action_name(GTK_ACTIONABLE(widget)) == NULL);
}

static void gather_controls(GtkWidget *widget, GPtrArray *controls)
{
    if (!gtk_widget_get_visible(widget) || !gtk_widget_is_sensitive(widget) ||
        ADW_IS_HEADER_BAR(widget))
        return;
    /* libadwaita 1.2 frees a toast too soon if it is closed while it still slides in. */
    if (g_str_equal(gtk_widget_get_css_name(widget), "toast"))
        return;
    /* Popovers are used unopened: GTK 4.8 keeps a tooltip's timer for one whose window has gone. */
    if (GTK_IS_MENU_BUTTON(widget)) {
        if (MV_IS_ALGORITHM_CHOOSER(gtk_widget_get_parent(widget)) && one_in(20)) {
            /* Only opening it fills its gallery. */
            gtk_menu_button_popup(GTK_MENU_BUTTON(widget));
            gtk_menu_button_popdown(GTK_MENU_BUTTON(widget));
        }
        if (gtk_menu_button_get_menu_model(GTK_MENU_BUTTON(widget)) == NULL)
            gather_controls(
                gtk_popover_get_child(gtk_menu_button_get_popover(GTK_MENU_BUTTON(widget))),
                controls);
        return;
    }
    if (GTK_IS_EXPANDER(widget) && one_in(10))
        gtk_expander_set_expanded(GTK_EXPANDER(widget), !one_in(4));
    if (is_control(widget)) {
        for (int weight = is_picture(widget) ? 6 : 1; weight > 0; weight--)
            g_ptr_array_add(controls, widget);
        return;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        gather_controls(child, controls);
}

static void use_control(GtkWindow *top)
{
    g_autoptr(GPtrArray) controls = g_ptr_array_new();

    gather_controls(GTK_WIDGET(top), controls);
    if (controls->len == 0)
        return;

    void *control = controls->pdata[g_random_int() % controls->len];
    if (MV_IS_CANVAS(control)) {
        use_canvas(control);
    } else if (MV_IS_OVERVIEW_CANVAS(control)) {
        use_overview(control);
    } else if (GTK_IS_TEXT(control)) {
        type_into(control);
    } else if (GTK_IS_DROP_DOWN(control)) {
        gtk_drop_down_set_selected(control, any_position(gtk_drop_down_get_model(control)));
    } else if (GTK_IS_COLUMN_VIEW(control) || GTK_IS_LIST_VIEW(control)) {
        GtkSelectionModel *model = GTK_IS_LIST_VIEW(control) ? gtk_list_view_get_model(control)
                                                             : gtk_column_view_get_model(control);

        gtk_selection_model_select_item(model, any_position(G_LIST_MODEL(model)), TRUE);
    } else {
        g_signal_emit_by_name(control, GTK_IS_BUTTON(control) ? "clicked" : "activate");
    }
}

static GtkWindow *find_dialog(void)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    for (GList *each = windows; each != NULL; each = each->next)
        if (gtk_window_get_transient_for(each->data) == window)
            return each->data;
    return NULL;
}

static void open_window(GtkApplication *application)
{
    char *argv[] = {"mpiviz", one_in(2) ? (char *)any_file() : NULL, NULL};
    MvViewRequest *view_request = NULL;

    while ((view_request = mv_view_request_parse_for_window(argv, NULL, false, NULL)) == NULL)
        argv[1] = NULL;
    window = mv_window_new(application, view_request);
    gtk_window_present(window);
}

static gboolean act(void *application)
{
    GtkWindow *dialog = find_dialog();

    if (--n_left == 0 || one_in(120)) {
        if (one_in(2))
            open_file();
        gtk_window_close(window);
        if (n_left == 0)
            return G_SOURCE_REMOVE;
        open_window(application);
    } else if (dialog != NULL) {
        (one_in(4) ? gtk_window_close : use_control)(dialog);
    } else if (one_in(25)) {
        open_file();
    } else if (one_in(15)) {
        start_slow_work();
    } else if (one_in(2)) {
        use_control(window);
    } else {
        press_key();
    }
    /* Some actions share a frame, and some wait for work to end. */
    g_timeout_add_full(G_PRIORITY_LOW,
                       one_in(40)  ? 400
                       : one_in(2) ? 15
                                   : 0,
                       act, application, NULL);
    return G_SOURCE_REMOVE;
}

static void on_activate(GtkApplication *application)
{
    open_window(application);
    g_idle_add(act, application);
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 4);
    mv_program_init(argv[1]);
    g_random_set_seed((guint32)strtoul(argv[2], NULL, 10));
    n_left = (int)strtol(argv[3], NULL, 10);
    files = argv + 4;

    g_autoptr(AdwApplication) application =
        adw_application_new(MV_APP_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
    g_application_run(G_APPLICATION(application), 1, argv);
    return n_left != 0;
}
