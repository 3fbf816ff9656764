#include "viz/window/keys.h"

#include <string.h>

#include "base/i18n.h"
#include "base/text.h"
#include "viz/window/canvas/overview-canvas.h"

const MvKey mv_keys[] = {
    {NULL, NULL, N_("Stepping")},
    {"space Right Down Page_Down", "step", N_("Step")},
    {"Left Page_Up Up BackSpace", "back", N_("Back")},
    {"Home", "reset", N_("Go to the start")},
    {"End", "finish", N_("Go to the end")},
    {"p", "play", N_("Play or pause")},
    {"bracketright", "scale-speed(2.0)", N_("Faster")},
    {"bracketleft", "scale-speed(0.5)", N_("Slower")},
    {NULL, NULL, N_("Selecting")},
    {"n", "next-rank(1)", N_("Next rank")},
    {"<Shift>n", "next-rank(-1)", N_("Previous rank")},
    {"<Control>g", "go-to-rank", N_("Go to a rank")},
    {"v", "next-value", N_("Trace the rank's next value")},
    {"m", "next-message", N_("Next message")},
    {"Return KP_Enter", "go-in", N_("In an overview, look closer")},
    {"Escape", "escape", N_("Clear the selection, or stop presenting")},
    {NULL, NULL, N_("Looking")},
    {"plus equal KP_Add", "look((0,0,1))", N_("Zoom in")},
    {"minus KP_Subtract", "look((0,0,-1))", N_("Zoom out")},
    {"<Shift>Left", "look((-1,0,0))", N_("Pan, with any arrow")},
    {"<Shift>Right", "look((1,0,0))", NULL},
    {"<Shift>Up", "look((0,-1,0))", NULL},
    {"<Shift>Down", "look((0,1,0))", NULL},
    {"f 0", "fit", N_("Fit")},
    {"l", "numbers", N_("Names or numbers in the cells")},
    {"r", "buffers", N_("In Memory, show the buffers")},
    {"F9", "side-panel", N_("Side Panel")},
    {NULL, NULL, N_("Views")},
    {"o", "view::overview", N_("Overview")},
    {"1", "view::tree", N_("Tree")},
    {"2", "view::network", N_("Network")},
    {"3", "view::hosts", N_("Group by Host")},
    {"4", "view::cube", N_("Cube")},
    {"5", "view::memory", N_("Memory")},
    {"6", "view::timeline", N_("Timeline")},
    {"7", "view::real-time", N_("Timeline in Real Time")},
    {"8", "view::matrix", N_("Matrix")},
    {"9", "view::every-step", N_("Every Step")},
    {NULL, NULL, N_("Teaching")},
    {"h", "history", N_("History")},
    {"c", "code", N_("Code")},
    {"e", "explain", N_("Explain")},
    {"<Control>p", "predict", N_("Predict")},
    {"F5 F11 <Shift>F5", "present", N_("Present")},
    {"b period", "blank", N_("Blank the screen while presenting")},
    {"<Control>Page_Down", "turn-page(1)", N_("Next Page")},
    {"<Control>Page_Up", "turn-page(-1)", N_("Previous Page")},
    {NULL, NULL, N_("General")},
    {"<Control>o", "open", N_("Open")},
    {"<Control>s", "save", N_("Save")},
    {"<Control>e", "export", N_("Export")},
    {"<Control><Shift>c", "copy-command", N_("Copy as Command")},
    {"<Control>r", "run", N_("Run on MPI")},
    {"F1 <Control>question", "shortcuts", N_("Keyboard Shortcuts")},
    {"<Control>w <Control>q", "close", N_("Close")},
};
const size_t mv_n_keys = G_N_ELEMENTS(mv_keys);

const MvKey *mv_key_of(const char *action)
{
    for (const MvKey *key = mv_keys; key < mv_keys + mv_n_keys; key++)
        if (g_strcmp0(key->action, action) == 0)
            return key;
    g_return_val_if_reached(mv_keys);
}

/* A key that types belongs first to a text box or an open list. Space also belongs to a button that
 * the user reached with Tab, and the arrows to a list. Enter belongs to all but the overview. */
static bool focus_wants(GtkWindow *window, const MvKey *key)
{
    GtkWidget *focus = gtk_window_get_focus(window);
    bool is_space = g_str_equal(key->keys, "space");

    if (g_str_equal(key->action, "go-in"))
        return !MV_IS_OVERVIEW_CANVAS(focus);
    if (focus == NULL || g_str_has_prefix(key->keys, "<Control>") || *key->keys == 'F')
        return false;
    if (gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER) != NULL)
        return true;
    if (g_str_has_prefix(key->keys, "Page_") || g_str_equal(key->keys, "Escape"))
        return false;
    /* A guess starts with a digit, so until then the other keys still step and blank. */
    if (GTK_IS_TEXT(focus) &&
        gtk_text_get_input_purpose(GTK_TEXT(focus)) == GTK_INPUT_PURPOSE_DIGITS &&
        gtk_text_get_text_length(GTK_TEXT(focus)) == 0)
        return g_ascii_isdigit(*key->keys) || g_str_equal(key->keys, "BackSpace");
    if (GTK_IS_TEXT(focus)) /* A number has no use for a space. */
        return !is_space || gtk_text_get_input_purpose(GTK_TEXT(focus)) != GTK_INPUT_PURPOSE_NUMBER;
    /* A drop-down keeps the focus after a pick, when stepping comes next. Enter opens it. */
    if (is_space && gtk_widget_get_ancestor(focus, GTK_TYPE_DROP_DOWN) != NULL)
        return false;
    return gtk_window_get_focus_visible(window) &&
           (is_space ? GTK_IS_BUTTON(focus) || GTK_IS_EXPANDER(focus)
                     : strlen(key->keys) > 1 &&
                           (GTK_IS_LIST_BOX_ROW(focus) ||
                            gtk_widget_get_ancestor(focus, GTK_TYPE_LIST_VIEW) != NULL ||
                            gtk_widget_get_ancestor(focus, GTK_TYPE_COLUMN_VIEW) != NULL));
}

static gboolean on_key(GtkWidget *window, GVariant *unused, void *data)
{
    const MvKey *key = data;
    g_autofree char *name = NULL;
    g_autoptr(GVariant) argument = NULL;

    if (focus_wants(GTK_WINDOW(window), key))
        return FALSE;
    g_action_parse_detailed_name(key->action, &name, &argument, NULL);
    g_action_group_activate_action(G_ACTION_GROUP(window), name, argument);
    return TRUE;
}

void mv_add_keys(GtkWidget *window)
{
    GtkEventController *controller = gtk_shortcut_controller_new();

    for (const MvKey *row = mv_keys; row < mv_keys + mv_n_keys; row++) {
        g_auto(GStrv) names = g_strsplit(mv_or_empty(row->keys), " ", -1);

        for (char **name = names; *name != NULL; name++) {
            MvKey key = {g_intern_string(*name), row->action, NULL};

            gtk_shortcut_controller_add_shortcut(
                GTK_SHORTCUT_CONTROLLER(controller),
                gtk_shortcut_new(
                    gtk_shortcut_trigger_parse_string(*name),
                    gtk_callback_action_new(on_key, g_memdup2(&key, sizeof key), g_free)));
        }
    }
    gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(window, controller);
}
