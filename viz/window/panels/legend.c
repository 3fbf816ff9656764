#include "viz/window/panels/legend.h"

#include <adwaita.h>

#include "viz/draw/legend-entries.h"
#include "viz/window/canvas/widget-painter.h"

enum { N_COLUMNS = 3 };

struct _MvLegend {
    GtkGrid parent_instance;
};

G_DEFINE_FINAL_TYPE(MvLegend, mv_legend, GTK_TYPE_GRID)

static void draw_sample(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *entry)
{
    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(area), cr);

    mv_draw_sample(painter, entry, (MvPoint){0, 0});
}

static void add_entry(MvLegend *self, const MvLegendEntry *entry, int place)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
    GtkWidget *area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", mv_sample_width(entry),
                     "content-height", MV_SAMPLE_HEIGHT, "valign", GTK_ALIGN_CENTER, NULL);
    GtkWidget *label = gtk_label_new(entry->name);

    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_sample,
                                   g_memdup2(entry, sizeof *entry), g_free);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), area, G_CONNECT_SWAPPED);
    gtk_widget_add_css_class(label, "story");
    gtk_widget_set_hexpand(box, TRUE);
    gtk_box_append(GTK_BOX(box), area);
    gtk_box_append(GTK_BOX(box), label);
    gtk_grid_attach(GTK_GRID(self), box, place % N_COLUMNS, place / N_COLUMNS, 1, 1);
}

static void on_document_changed(MvLegend *self, GParamSpec *unused, MvSession *session)
{
    g_autoptr(GArray) entries =
        mv_legend_entries(mv_legend_bit(MV_LEGEND_WRITE) - mv_legend_bit(MV_LEGEND_FIRST_STATE));

    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self))) != NULL;)
        gtk_grid_remove(GTK_GRID(self), child);
    for (guint i = 0; i < entries->len; i++)
        add_entry(self, &g_array_index(entries, MvLegendEntry, i), (int)i);
}

void mv_legend_set_session(MvLegend *self, MvSession *session)
{
    g_signal_connect_object(session, "notify::document", G_CALLBACK(on_document_changed), self,
                            G_CONNECT_SWAPPED);
}

static void mv_legend_class_init(MvLegendClass *klass)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void mv_legend_init(MvLegend *self)
{
    gtk_grid_set_row_spacing(GTK_GRID(self), 3);
    gtk_grid_set_column_spacing(GTK_GRID(self), 6);
}
