#include "viz/window/state/preferences.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

#include "base/programs.h"
#include "config.h"

static const char *const action_keys[] = {"speed", "style"};

/* A plain file works on every desktop, and on those that have no settings service. */
static GSettings *open_settings(void)
{
    g_autofree char *folder = mv_program_find_data("data/schemas");
    g_autofree char *file =
        g_build_filename(g_get_user_config_dir(), "mpiviz", "settings.ini", NULL);
    g_autoptr(GSettingsSchemaSource) source =
        folder != NULL ? g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL)
                       : NULL;
    g_autoptr(GSettingsSchema) schema =
        source != NULL ? g_settings_schema_source_lookup(source, MV_APP_ID, FALSE) : NULL;
    g_autoptr(GSettingsBackend) backend =
        g_keyfile_settings_backend_new(file, "/org/mpiviz/MPIViz/", "window");

    return schema != NULL ? g_settings_new_full(schema, backend, NULL) : NULL;
}

static void apply(MvSession *session, const char *key, GSettings *settings)
{
    g_autofree char *style = g_settings_get_string(settings, "style");

    mv_session_set_speed(session, g_settings_get_double(settings, "speed"));
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       g_str_equal(style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                       : g_str_equal(style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
}

static gboolean remember_size(GtkWindow *window, GSettings *settings)
{
    int width = 0;
    int height = 0;

    gtk_window_get_default_size(window, &width, &height);
    g_settings_set_int(settings, "width", width);
    g_settings_set_int(settings, "height", height);
    g_settings_set_boolean(settings, "maximized", gtk_window_is_maximized(window));
    return FALSE;
}

/* GTK's group of actions can outlive its window, and would then pass a change on to freed memory.
 */
static void remove_actions(GActionMap *window)
{
    for (size_t i = 0; i < G_N_ELEMENTS(action_keys); i++)
        g_action_map_remove_action(window, action_keys[i]);
}

void mv_apply_preferences(GtkApplicationWindow *window, MvSession *session)
{
    GSettings *settings = open_settings();
    if (settings == NULL)
        return;

    g_object_set_data_full(G_OBJECT(window), "settings", settings, g_object_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(action_keys); i++) {
        g_autoptr(GAction) action = g_settings_create_action(settings, action_keys[i]);

        g_action_map_add_action(G_ACTION_MAP(window), action);
    }
    gtk_window_set_default_size(GTK_WINDOW(window),
                                CLAMP(g_settings_get_int(settings, "width"), 1, 16384),
                                CLAMP(g_settings_get_int(settings, "height"), 1, 16384));
    if (g_settings_get_boolean(settings, "maximized"))
        gtk_window_maximize(GTK_WINDOW(window));
    g_signal_connect_object(settings, "changed", G_CALLBACK(apply), session, G_CONNECT_SWAPPED);
    g_signal_connect(window, "close-request", G_CALLBACK(remember_size), settings);
    g_signal_connect(window, "destroy", G_CALLBACK(remove_actions), NULL);
    apply(session, NULL, settings);
}
