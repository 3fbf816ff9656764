#include "viz/window/actions.h"

#include "base/text.h"
#include "viz/window/dialogs/compare-dialog.h"
#include "viz/window/dialogs/details.h"
#include "viz/window/dialogs/dialogs.h"
#include "viz/window/dialogs/shortcuts.h"
#include "viz/window/files.h"
#include "viz/window/keys.h"
#include "viz/window/navigation.h"
#include "viz/window/view-requests.h"

#define KEY_PAN_PIXELS 80.0
#define KEY_ZOOM_DOUBLINGS 0.5

#define CONTEXT ((MvWindowContext *)data)
#define ACTION(name) static void name(GSimpleAction *action, GVariant *argument, void *data)
#define SHORT_ACTION(name, call)                                                                   \
    ACTION(name)                                                                                   \
    {                                                                                              \
        call;                                                                                      \
    }

/* A lesson's question is answered on its next page, so its own page ends where it asks. */
static int last_step(MvWindowContext *context)
{
    bool asks =
        context->question_step != MV_NO_STEP && mv_lesson_bar_can_turn(context->lesson_bar, 1);

    return MIN(asks ? context->question_step : MV_LAST_STEP, mv_session_end(context->session));
}

/* In a lesson, a step past either end turns the page. So does any step in its overview. */
static void advance(MvWindowContext *context, int by)
{
    bool shows_overview = mv_session_shows_overview(context->session);
    int step = mv_session_step(context->session) + by;

    if (shows_overview && mv_lesson_bar_view_request(context->lesson_bar) == NULL)
        mv_go_along(context, by);
    else if (!shows_overview && step >= 0 && step <= last_step(context))
        mv_session_set_step(context->session, step);
    else if (!mv_session_is_loading(context->session))
        mv_lesson_bar_turn(context->lesson_bar, by);
}

/* `side` is -1 for the start, and 1 for the end. */
static void go_to_end(MvWindowContext *context, int side)
{
    if (mv_session_shows_overview(context->session))
        mv_go_along(context, side * G_MAXINT);
    else
        mv_session_set_step(context->session, side * last_step(context));
}

SHORT_ACTION(step, advance(CONTEXT, 1))
SHORT_ACTION(back, advance(CONTEXT, -1))
SHORT_ACTION(reset, go_to_end(CONTEXT, -1))
SHORT_ACTION(finish, go_to_end(CONTEXT, 1))
SHORT_ACTION(play,
             mv_session_set_playing(CONTEXT->session, !mv_session_is_playing(CONTEXT->session)))
SHORT_ACTION(turn_page, mv_lesson_bar_turn(CONTEXT->lesson_bar, g_variant_get_int32(argument)))
SHORT_ACTION(focus_picture, mv_viewer_focus_picture(CONTEXT->viewer))
SHORT_ACTION(fit, mv_viewer_fit(CONTEXT->viewer))
SHORT_ACTION(go_in, mv_go_in(CONTEXT))
SHORT_ACTION(go_out, mv_go_out(CONTEXT))
SHORT_ACTION(go_to_rank, mv_viewer_ask_for_rank(CONTEXT->viewer))
SHORT_ACTION(next_value, mv_selection_next_value(CONTEXT->selection))
SHORT_ACTION(next_message, mv_selection_next_message(CONTEXT->selection))
SHORT_ACTION(open_trace, mv_ask_to_open(CONTEXT))
SHORT_ACTION(open_path, mv_view_requests_open(CONTEXT, g_variant_get_bytestring(argument)))
SHORT_ACTION(open_beside, mv_ask_to_open_beside(CONTEXT))
SHORT_ACTION(beside_simulation, mv_loader_compare(CONTEXT->loader, MV_BESIDE_SIMULATION))
SHORT_ACTION(save, mv_ask_to_save(CONTEXT))
SHORT_ACTION(export, mv_ask_to_export(CONTEXT))
SHORT_ACTION(export_worksheet, mv_ask_to_export_worksheet(CONTEXT))
SHORT_ACTION(check, mv_ask_to_check(CONTEXT))
SHORT_ACTION(compare, mv_show_comparison(CONTEXT->window, CONTEXT->loader))
SHORT_ACTION(run, mv_loader_run(CONTEXT->loader))
SHORT_ACTION(cancel_run, mv_loader_cancel(CONTEXT->loader, MV_JOB_RUN))
SHORT_ACTION(cancel_loading, mv_loader_cancel_progress(CONTEXT->loader))
SHORT_ACTION(dismiss, mv_session_set_problem(CONTEXT->session, NULL))
SHORT_ACTION(details,
             mv_show_details(CONTEXT->window, mv_session_playback(CONTEXT->session)->trace))
SHORT_ACTION(shortcuts, mv_show_shortcuts(CONTEXT->window))
SHORT_ACTION(about, mv_show_about(CONTEXT->window))
SHORT_ACTION(close_window, gtk_window_close(CONTEXT->window))

ACTION(beside)
{
    const char *what = g_variant_get_bytestring(argument);

    mv_loader_compare(CONTEXT->loader, *what != '\0' ? what : NULL);
}

/* Takes the steps to look right, to look down and to zoom in. */
ACTION(look)
{
    int right = 0;
    int down = 0;
    int closer = 0;

    g_variant_get(argument, "(iii)", &right, &down, &closer);
    mv_viewer_look(CONTEXT->viewer, (MvPoint){right * KEY_PAN_PIXELS, down * KEY_PAN_PIXELS},
                   closer * KEY_ZOOM_DOUBLINGS);
}

/* The action's state follows the session, which may take another view than this one. */
ACTION(view)
{
    const char *name = g_variant_get_string(argument, NULL);

    for (MvViewKind kind = 0; kind < MV_N_VIEWS; kind++)
        if (g_str_equal(name, mv_view_names[kind]))
            mv_session_set_view(CONTEXT->session, kind);
    (g_str_equal(name, MV_OVERVIEW_NAME) ? mv_go_to_overview : mv_go_to_steps)(CONTEXT);
}

/* The states of these two also follow the session. */
ACTION(numbers)
{
    mv_session_set_labels(CONTEXT->session,
                          g_variant_get_boolean(argument) ? MV_LABELS_NUMBERS : MV_LABELS_NAMES);
}

ACTION(buffers)
{
    mv_session_set_view(CONTEXT->session,
                        g_variant_get_boolean(argument) ? MV_VIEW_BUFFERS : MV_VIEW_MEMORY);
}

/* History, Code and Explain share a place, so the one that the user opens closes the others. */
ACTION(toggle_pane)
{
    const char *name = g_action_get_name(G_ACTION(action));
    bool opens = !mv_context_is_on(CONTEXT, name);

    mv_context_switch(CONTEXT, "code", opens && g_str_equal(name, "code"));
    mv_context_switch(CONTEXT, "explain", opens && g_str_equal(name, "explain"));
}

ACTION(next_rank)
{
    if (mv_session_shows_overview(CONTEXT->session)) {
        mv_go_across(CONTEXT, g_variant_get_int32(argument));
        return;
    }
    mv_selection_next_rank(CONTEXT->selection, g_variant_get_int32(argument));
    mv_canvas_reveal(mv_viewer_canvas(CONTEXT->viewer, MV_MAIN),
                     mv_selection_rank(CONTEXT->selection));
}

ACTION(scale_speed)
{
    double speed = mv_session_speed(CONTEXT->session) * g_variant_get_double(argument);

    g_action_group_change_action_state(G_ACTION_GROUP(CONTEXT->window), "speed",
                                       g_variant_new_double(CLAMP(speed, 0.25, 8)));
}

ACTION(blank)
{
    g_simple_action_set_state(action, g_variant_new_boolean(g_variant_get_boolean(argument) &&
                                                            mv_context_is_on(CONTEXT, "present")));
}

ACTION(escape)
{
    bool shows_overview = mv_session_shows_overview(CONTEXT->session);

    if (shows_overview && mv_session_place(CONTEXT->session).kind != MV_AT_RUN)
        mv_go_out(CONTEXT);
    else if (!shows_overview && mv_selection_text(CONTEXT->selection) != NULL)
        mv_selection_mark(CONTEXT->selection, NULL, NULL);
    else
        mv_context_switch(CONTEXT, "present", false);
    focus_picture(action, argument, data);
}

ACTION(copy_command)
{
    g_autofree char *command = mv_view_requests_command(CONTEXT);
    g_autofree char *shown = mv_clean_text(command, -1);
    g_autofree char *title = g_markup_printf_escaped(_("Copied: %s"), shown);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(CONTEXT->window)), shown);
    adw_toast_overlay_add_toast(CONTEXT->toasts, adw_toast_new(title));
}

static void enable(MvWindowContext *context, const char *name, bool enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(context->window), name)), enabled);
}

static bool shows_cells(MvViewKind view)
{
    return view != MV_VIEW_TIMELINE && view != MV_VIEW_REAL_TIME && view != MV_VIEW_MATRIX;
}

static void update_enabled(MvWindowContext *context)
{
    static const char *const need_trace[] = {"save",         "details",    "export",
                                             "copy-command", "check",      "beside",
                                             "open-beside",  "go-to-rank", "next-rank"};
    static const char *const need_steps[] = {"export-worksheet", "next-value", "next-message"};
    MvSession *session = context->session;
    const MvPlayback *playback = mv_session_playback(session);
    bool shows_overview = mv_session_shows_overview(session);
    bool has_scenario = playback != NULL && playback->trace->scenario != NULL;
    bool has_cells = playback != NULL && playback->cells != NULL && !shows_overview;
    bool has_values = has_cells && playback->cells->kind != MV_VECTOR_NEWS;
    MvViewKind view = mv_session_view(session);

    for (size_t i = 0; i < G_N_ELEMENTS(need_trace); i++)
        enable(context, need_trace[i], playback != NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(need_steps); i++)
        enable(context, need_steps[i], playback != NULL && !shows_overview);
    enable(context, "go-in", shows_overview && mv_can_go_in(session));
    enable(context, "go-out", mv_session_overview(session) != NULL);
    enable(context, "step",
           shows_overview || mv_session_step(session) < mv_session_end(session) ||
               mv_lesson_bar_can_turn(context->lesson_bar, 1));
    enable(context, "back",
           shows_overview || mv_session_step(session) > 0 ||
               mv_lesson_bar_can_turn(context->lesson_bar, -1));
    enable(context, "play",
           playback != NULL && !shows_overview && last_step(context) == mv_session_end(session));
    enable(context, "numbers", has_cells && has_values && shows_cells(view));
    enable(context, "buffers", has_cells && (view == MV_VIEW_MEMORY || view == MV_VIEW_BUFFERS));
    enable(context, "beside-simulation",
           playback != NULL && (playback->trace->measured || !has_scenario));
    enable(context, "run", mv_session_can_run(session));
    enable(context, "code", has_scenario);
    enable(context, "compare", has_scenario);
}

static void set_state(MvWindowContext *context, const char *name, GVariant *state)
{
    g_simple_action_set_state(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(context->window), name)), state);
}

/* These states only mirror the session, or other actions. */
static void update_states(MvWindowContext *context)
{
    MvSession *session = context->session;
    const MvPlayback *playback = mv_session_playback(session);
    MvViewKind view = mv_session_view(session);
    bool has_numbers = playback != NULL &&
                       mv_settle_labels(mv_session_labels(session), playback) == MV_LABELS_NUMBERS;
    bool has_pane = !mv_session_hides_future(session) &&
                    (mv_context_is_on(context, "code") || mv_context_is_on(context, "explain"));

    set_state(
        context, "view",
        g_variant_new_string(mv_session_shows_overview(session)
                                 ? MV_OVERVIEW_NAME
                                 : mv_view_names[view == MV_VIEW_BUFFERS ? MV_VIEW_MEMORY : view]));
    set_state(context, "buffers", g_variant_new_boolean(view == MV_VIEW_BUFFERS));
    set_state(context, "numbers", g_variant_new_boolean(has_numbers));
    set_state(context, "history", g_variant_new_boolean(!has_pane));
}

static void update(MvWindowContext *context)
{
    update_enabled(context);
    update_states(context);
}

void mv_install_actions(MvWindowContext *context)
{
#define PLAIN(key, function, type) {.name = (key), .activate = (function), .parameter_type = (type)}
#define SWITCH(key) {.name = (key), .state = "false"}
    static const GActionEntry entries[] = {
        PLAIN("step", step, NULL),
        PLAIN("back", back, NULL),
        PLAIN("reset", reset, NULL),
        PLAIN("finish", finish, NULL),
        PLAIN("play", play, NULL),
        PLAIN("scale-speed", scale_speed, "d"),
        PLAIN("turn-page", turn_page, "i"),
        PLAIN("fit", fit, NULL),
        PLAIN("look", look, "(iii)"),
        PLAIN("focus-picture", focus_picture, NULL),
        PLAIN("go-to-rank", go_to_rank, NULL),
        PLAIN("next-rank", next_rank, "i"),
        PLAIN("next-value", next_value, NULL),
        PLAIN("next-message", next_message, NULL),
        PLAIN("go-in", go_in, NULL),
        PLAIN("go-out", go_out, NULL),
        PLAIN("escape", escape, NULL),
        PLAIN("open", open_trace, NULL),
        PLAIN("open-path", open_path, "ay"),
        PLAIN("open-beside", open_beside, NULL),
        PLAIN("beside", beside, "ay"),
        PLAIN("beside-simulation", beside_simulation, NULL),
        PLAIN("save", save, NULL),
        PLAIN("export", export, NULL),
        PLAIN("export-worksheet", export_worksheet, NULL),
        PLAIN("copy-command", copy_command, NULL),
        PLAIN("check", check, NULL),
        PLAIN("compare", compare, NULL),
        PLAIN("run", run, NULL),
        PLAIN("cancel-run", cancel_run, NULL),
        PLAIN("cancel-loading", cancel_loading, NULL),
        PLAIN("dismiss", dismiss, NULL),
        PLAIN("details", details, NULL),
        PLAIN("shortcuts", shortcuts, NULL),
        PLAIN("about", about, NULL),
        PLAIN("close", close_window, NULL),
        {.name = "history", .activate = toggle_pane, .state = "true"},
        {.name = "code", .activate = toggle_pane, .state = "false"},
        {.name = "explain", .activate = toggle_pane, .state = "false"},
        {.name = "side-panel", .state = "true"},
        {.name = "numbers", .state = "false", .change_state = numbers},
        {.name = "buffers", .state = "false", .change_state = buffers},
        SWITCH("predict"),
        SWITCH("present"),
        {.name = "blank", .state = "false", .change_state = blank},
        {.name = "view", .parameter_type = "s", .state = "'tree'", .change_state = view},
    };

    g_action_map_add_action_entries(G_ACTION_MAP(context->window), entries, G_N_ELEMENTS(entries),
                                    context);
    mv_add_keys(GTK_WIDGET(context->window));
    g_signal_connect_swapped(context->window, "action-state-changed::code",
                             G_CALLBACK(update_states), context);
    g_signal_connect_swapped(context->window, "action-state-changed::explain",
                             G_CALLBACK(update_states), context);
    g_signal_connect_swapped(context->session, "notify", G_CALLBACK(update), context);
    g_signal_connect_swapped(context->lesson_bar, "turned", G_CALLBACK(update), context);
    g_signal_connect_swapped(context->lesson_bar, "notify::visible", G_CALLBACK(update), context);
    update(context);
}
