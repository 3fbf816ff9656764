#include "viz/window/dialogs/shortcuts.h"

#include "base/i18n.h"
#include "viz/window/dialogs/dialogs.h"
#include "viz/window/keys.h"

enum { N_COLUMNS = 3, GROUPS_IN_COLUMN = 2 };

static GtkWidget *new_label(const char *text, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                    "width-chars", 16, NULL);

    gtk_widget_add_css_class(label, style);
    return label;
}

void mv_show_shortcuts(GtkWindow *parent)
{
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource("/org/mpiviz/MPIViz/dialogs/shortcuts.ui");
    GtkGrid *grid = GTK_GRID(gtk_builder_get_object(builder, "grid"));
    int n_groups = 0;
    int rows[N_COLUMNS] = {};

    for (const MvKey *key = mv_keys; key < mv_keys + mv_n_keys; key++) {
        n_groups += key->keys == NULL;

        int column = MIN((n_groups - 1) / GROUPS_IN_COLUMN, N_COLUMNS - 1);
        if (key->keys == NULL) {
            gtk_grid_attach(grid, new_label(_(key->title), "heading"), 2 * column, rows[column]++,
                            2, 1);
        } else if (key->title != NULL) {
            g_auto(GStrv) names = g_strsplit(key->keys, " ", 3);
            g_autofree char *shown = g_strjoin(" ", names[0], names[1], NULL);

            gtk_grid_attach(grid, gtk_shortcut_label_new(shown), 2 * column, rows[column], 1, 1);
            gtk_grid_attach(grid, new_label(_(key->title), "story"), 2 * column + 1, rows[column]++,
                            1, 1);
        }
    }
    mv_present_dialog(builder, parent);
}
