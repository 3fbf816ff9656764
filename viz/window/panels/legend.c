#include "viz/window/panels/legend.h"

#include "viz/draw/legend-entries.h"
#include "viz/window/canvas/widget-painter.h"

enum { COLUMN_GAP = 14, ROW_GAP = 2 };

struct _MvLegend {
    GtkWidget parent_instance;
    MvLegendSet items;
    int n_rows; /* that it keeps room for */
};

G_DEFINE_FINAL_TYPE(MvLegend, mv_legend, GTK_TYPE_WIDGET)

static void draw_sample(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *entry)
{
    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(area), cr);

    mv_draw_sample(painter, entry, (MvPoint){0, 0});
}

static GtkWidget *new_sample(const MvLegendEntry *entry)
{
    GtkWidget *area =
        g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", mv_sample_width(entry),
                     "content-height", MV_SAMPLE_HEIGHT, "valign", GTK_ALIGN_CENTER, NULL);

    mv_widget_set_draw_func(GTK_DRAWING_AREA(area), draw_sample, g_memdup2(entry, sizeof *entry),
                            g_free);
    return area;
}

static void add_entry(MvLegend *self, const MvLegendEntry *entry)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);

    if (mv_sample_width(entry) > 0)
        gtk_box_append(GTK_BOX(box), new_sample(entry));
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", entry->name, "ellipsize",
                                              PANGO_ELLIPSIZE_END, NULL));
    gtk_widget_set_parent(box, GTK_WIDGET(self));
}

static void remove_entries(MvLegend *self)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self))) != NULL;)
        gtk_widget_unparent(child);
}

void mv_legend_show(MvLegend *self, MvLegendSet items)
{
    if (items == self->items)
        return;

    g_autoptr(GArray) entries = mv_legend_entries(items);
    self->items = items;
    remove_entries(self);
    for (guint i = 0; i < entries->len; i++)
        add_entry(self, &g_array_index(entries, MvLegendEntry, i));
}

void mv_legend_reserve(MvLegend *self, int n_rows)
{
    self->n_rows = n_rows;
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

/* It is the same with any entries, even none. */
static int row_height(GtkWidget *widget)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, "a");
    int height = 0;

    pango_layout_get_pixel_size(layout, NULL, &height);
    return MAX(height, MV_SAMPLE_HEIGHT) + ROW_GAP;
}

/* Returns how many rows the entries take, and puts them there if `allocates`. */
static int wrap(GtkWidget *widget, int width, bool allocates)
{
    GtkAllocation place = {.height = row_height(widget)};

    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        GtkRequisition least;
        GtkRequisition natural;

        gtk_widget_get_preferred_size(child, &least, &natural);
        place.width = MAX(least.width, MIN(natural.width, width));
        if (place.x > 0 && place.x + place.width > width) {
            place.x = 0;
            place.y += place.height;
        }
        if (allocates)
            gtk_widget_size_allocate(child, &place, -1);
        place.x += place.width + COLUMN_GAP;
    }
    return place.y / place.height + 1;
}

/* The height goes by the width that it has now. GTK also asks about narrower ones, and an answer
 * for those would raise the window's least height. */
static void mv_legend_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                              int *least, int *natural, int *least_baseline, int *natural_baseline)
{
    MvLegend *self = MV_LEGEND(widget);

    *least = *natural = 0;
    if (orientation == GTK_ORIENTATION_HORIZONTAL)
        return;
    if (gtk_widget_get_width(widget) > 0)
        self->n_rows = MAX(self->n_rows, wrap(widget, gtk_widget_get_width(widget), false));
    *least = *natural = self->n_rows * row_height(widget);
}

static gboolean resize(GtkWidget *widget, GdkFrameClock *clock, void *unused)
{
    gtk_widget_queue_resize(widget);
    return G_SOURCE_REMOVE;
}

static void mv_legend_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    if (wrap(widget, width, true) > MV_LEGEND(widget)->n_rows && width > 0)
        gtk_widget_add_tick_callback(widget, resize, NULL, NULL);
}

static void mv_legend_dispose(GObject *object)
{
    remove_entries(MV_LEGEND(object));
    G_OBJECT_CLASS(mv_legend_parent_class)->dispose(object);
}

static void mv_legend_class_init(MvLegendClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = mv_legend_dispose;
    widget_class->measure = mv_legend_measure;
    widget_class->size_allocate = mv_legend_size_allocate;
    gtk_widget_class_set_css_name(widget_class, "legend");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void mv_legend_init(MvLegend *self)
{
}
