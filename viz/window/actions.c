#include "actions.h"

#include "dialogs.h"

#define KEY_PAN_PIXELS 80.0
#define KEY_ZOOM_DOUBLINGS 0.5

typedef struct {
    GtkWindow *window;
    MvSession *session;
    MvCanvas *canvas;
} Parts;

#define ACTION(name) static void name(GSimpleAction *action, GVariant *argument, void *data)
#define PARTS ((const Parts *)data)

ACTION(step)
{
    mv_session_go_to(PARTS->session, mv_session_step(PARTS->session) + 1);
}

ACTION(back)
{
    mv_session_go_to(PARTS->session, mv_session_step(PARTS->session) - 1);
}

ACTION(reset)
{
    mv_session_go_to(PARTS->session, 0);
}

ACTION(finish)
{
    mv_session_go_to(PARTS->session, mv_session_end(PARTS->session));
}

ACTION(play)
{
    mv_session_toggle_playing(PARTS->session);
}

ACTION(fit)
{
    mv_canvas_fit(PARTS->canvas);
}

/* Takes the steps to look right, to look down and to zoom in. */
ACTION(look)
{
    MvPoint centre = mv_canvas_centre(PARTS->canvas);
    int right = 0;
    int down = 0;
    int closer = 0;

    g_variant_get(argument, "(iii)", &right, &down, &closer);
    mv_canvas_move(PARTS->canvas, centre,
                   (MvPoint){centre.x - right * KEY_PAN_PIXELS, centre.y - down * KEY_PAN_PIXELS},
                   closer * KEY_ZOOM_DOUBLINGS);
}

ACTION(arrange)
{
    g_simple_action_set_state(action, argument);
    mv_canvas_arrange(PARTS->canvas, (MvArrangement)g_variant_get_int32(argument));
}

ACTION(focus_picture)
{
    gtk_widget_grab_focus(GTK_WIDGET(PARTS->canvas));
}

ACTION(open_trace)
{
    mv_ask_to_open(PARTS->window, PARTS->session);
}

ACTION(open_path)
{
    mv_session_open(PARTS->session, g_variant_get_bytestring(argument));
}

ACTION(save)
{
    mv_ask_to_save(PARTS->window, PARTS->session);
}

ACTION(run)
{
    mv_session_run(PARTS->session);
}

ACTION(cancel_run)
{
    mv_session_cancel_run(PARTS->session);
}

ACTION(cancel_loading)
{
    mv_session_cancel_loading(PARTS->session);
}

ACTION(dismiss)
{
    mv_session_set_problem(PARTS->session, NULL);
}

ACTION(details)
{
    mv_show_details(PARTS->window, mv_session_playback(PARTS->session)->trace);
}

ACTION(about)
{
    mv_show_about(PARTS->window);
}

static void enable(GActionMap *window, const char *name, bool enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(window, name)), enabled);
}

static void update(GActionMap *window, MvSession *session)
{
    bool loaded = mv_session_playback(session) != NULL;

    enable(window, "step", mv_session_step(session) < mv_session_end(session));
    enable(window, "back", mv_session_step(session) > 0);
    enable(window, "save", loaded);
    enable(window, "details", loaded);
    enable(window, "run", mv_session_can_run(session));
}

/* A key without Ctrl belongs first to a text box or an open list. Space also belongs to a button
 * that the user reached with Tab, and the arrows to a list. */
static bool focus_wants(GtkWindow *window, bool is_space)
{
    GtkWidget *focus = gtk_window_get_focus(window);

    if (focus == NULL)
        return false;
    if (gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) != NULL)
        return true;
    if (GTK_IS_TEXT(focus)) /* A number has no use for a space. */
        return !is_space || gtk_text_get_input_purpose(GTK_TEXT(focus)) != GTK_INPUT_PURPOSE_NUMBER;
    if (is_space && gtk_widget_get_ancestor(focus, GTK_TYPE_DROP_DOWN) != NULL)
        return false; /* It keeps the focus after a pick, when stepping comes next. Enter opens it.
                       */
    return gtk_window_get_focus_visible(window) &&
           (is_space ? GTK_IS_BUTTON(focus)
                     : GTK_IS_LIST_BOX_ROW(focus) ||
                           gtk_widget_get_ancestor(focus, GTK_TYPE_COLUMN_VIEW) != NULL);
}

typedef struct {
    const char *keys;
    const char *action;
    int look[3];
} PlainKey;

static gboolean on_plain_key(GtkWidget *window, GVariant *unused, void *data)
{
    const PlainKey *key = data;

    if (focus_wants(GTK_WINDOW(window), g_str_equal(key->keys, "space")))
        return FALSE;
    g_action_group_activate_action(
        G_ACTION_GROUP(window), key->action,
        g_str_equal(key->action, "look")
            ? g_variant_new("(iii)", key->look[0], key->look[1], key->look[2])
            : NULL);
    return TRUE;
}

static void add_keys(GtkWidget *window)
{
    static const PlainKey plain_keys[] = {
        {"space", "step", {0}},
        {"Right|Down|Page_Down", "step", {0}},
        {"Left|Up|Page_Up|BackSpace", "back", {0}},
        {"Home", "reset", {0}},
        {"End", "finish", {0}},
        {"p", "play", {0}},
        {"f|0", "fit", {0}},
        {"plus|equal|KP_Add", "look", {0, 0, 1}},
        {"minus|KP_Subtract", "look", {0, 0, -1}},
        {"<Shift>Left", "look", {-1, 0, 0}},
        {"<Shift>Right", "look", {1, 0, 0}},
        {"<Shift>Up", "look", {0, -1, 0}},
        {"<Shift>Down", "look", {0, 1, 0}},
    };
    static const char *const control_keys[][2] = {
        {"<Control>o", "win.open"},     {"<Control>s", "win.save"},     {"<Control>r", "win.run"},
        {"<Control>w", "window.close"}, {"<Control>q", "window.close"},
    };
    GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());

    for (size_t i = 0; i < G_N_ELEMENTS(plain_keys); i++)
        gtk_shortcut_controller_add_shortcut(
            keys,
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(plain_keys[i].keys),
                             gtk_callback_action_new(on_plain_key, (void *)&plain_keys[i], NULL)));
    for (size_t i = 0; i < G_N_ELEMENTS(control_keys); i++)
        gtk_shortcut_controller_add_shortcut(
            keys, gtk_shortcut_new(gtk_shortcut_trigger_parse_string(control_keys[i][0]),
                                   gtk_named_action_new(control_keys[i][1])));
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(keys), GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(window, GTK_EVENT_CONTROLLER(keys));
}

void mv_install_actions(GtkApplicationWindow *window, MvSession *session, MvCanvas *canvas)
{
    static const GActionEntry entries[] = {
        {.name = "step", .activate = step},
        {.name = "back", .activate = back},
        {.name = "reset", .activate = reset},
        {.name = "finish", .activate = finish},
        {.name = "play", .activate = play},
        {.name = "fit", .activate = fit},
        {.name = "look", .activate = look, .parameter_type = "(iii)"},
        {.name = "arrange", .parameter_type = "i", .state = "0", .change_state = arrange},
        {.name = "focus-picture", .activate = focus_picture},
        {.name = "open", .activate = open_trace},
        {.name = "open-path", .activate = open_path, .parameter_type = "ay"},
        {.name = "save", .activate = save},
        {.name = "run", .activate = run},
        {.name = "cancel-run", .activate = cancel_run},
        {.name = "cancel-loading", .activate = cancel_loading},
        {.name = "dismiss", .activate = dismiss},
        {.name = "details", .activate = details},
        {.name = "about", .activate = about},
    };
    Parts *parts = g_memdup2(&(Parts){GTK_WINDOW(window), session, canvas}, sizeof *parts);

    g_object_set_data_full(G_OBJECT(window), "parts", parts, g_free);
    g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), parts);
    add_keys(GTK_WIDGET(window));
    g_signal_connect_object(session, "moved", G_CALLBACK(update), window, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "activity", G_CALLBACK(update), window, G_CONNECT_SWAPPED);
    update(G_ACTION_MAP(window), session);
}
