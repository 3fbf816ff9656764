#include "viz/window/panels/code-pane.h"

#include <string.h>

#include "analysis/text/describe.h"
#include "viz/teaching/describe-cost.h"
#include "viz/teaching/pseudocode.h"
#include "viz/window/prose.h"

struct _MvCodePane {
    GtkBox parent_instance;
    GtkBox *lines;
    GtkLabel *cost;
};

G_DEFINE_FINAL_TYPE(MvCodePane, mv_code_pane, GTK_TYPE_BOX)

enum { INDENT_PIXELS = 7 }; /* for each space */

/* A line wraps under its own beginning. The mark makes a current line plain without its colour,
 * and to a screen reader. */
static GtkWidget *new_line(const MvCodeLine *line)
{
    int indent = (int)strspn(line->text, " ");
    GtkWidget *row = gtk_grid_new();
    GtkWidget *text = mv_prose_label_new(line->text + indent);

    gtk_widget_set_hexpand(text, TRUE);
    gtk_widget_set_margin_start(text, indent * INDENT_PIXELS);
    gtk_grid_attach(GTK_GRID(row),
                    g_object_new(GTK_TYPE_LABEL, "label", line->current ? "▶" : "", "width-chars",
                                 2, "yalign", 0.0, NULL),
                    0, 0, 1, 1);
    gtk_grid_attach(GTK_GRID(row), text, 1, 0, 1, 1);
    gtk_widget_set_css_classes(
        row, (const char *[]){"pseudocode", line->current ? "current" : NULL, NULL});
    return row;
}

void mv_code_pane_show(MvCodePane *self, const MvTrace *trace, MvMoment moment)
{
    g_autoptr(GArray) lines = mv_trace_code(trace, moment);
    g_autofree char *cost = mv_describe_cost(trace);
    g_autofree char *text = g_strjoin("\n", cost, mv_describe_restrictions(trace).text, NULL);

    for (GtkWidget *old; (old = gtk_widget_get_first_child(GTK_WIDGET(self->lines))) != NULL;)
        gtk_box_remove(self->lines, old);
    for (guint i = 0; i < lines->len; i++)
        gtk_box_append(self->lines, new_line(&g_array_index(lines, MvCodeLine, i)));
    mv_label_set_prose(self->cost, text);
}

static void mv_code_pane_class_init(MvCodePaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/code-pane.ui");
    gtk_widget_class_bind_template_child(widget_class, MvCodePane, lines);
    gtk_widget_class_bind_template_child(widget_class, MvCodePane, cost);
}

static void mv_code_pane_init(MvCodePane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
