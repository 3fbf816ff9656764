#include "viz/window/panels/algorithm-chooser.h"

#include "base/i18n.h"
#include "viz/draw/thumbnail.h"
#include "viz/window/canvas/widget-painter.h"

enum { THUMBNAIL_WIDTH = 112, THUMBNAIL_HEIGHT = 64 };

/* The gallery fits a projector: three columns have less room for text than fewer do. */
enum { MAX_ROWS = 5, NARROW_TEXT = 240, WIDE_TEXT = 330 };

static guint chosen_signal;

struct _MvAlgorithmChooser {
    GtkBox parent_instance;
    GtkMenuButton *button;
    GtkLabel *name;
    GtkWidget *explanation;
    GtkFlowBox *gallery;
    const MvAlgorithm *algorithm;
    bool hides_hints;
};

G_DEFINE_FINAL_TYPE(MvAlgorithmChooser, mv_algorithm_chooser, GTK_TYPE_BOX)

const MvAlgorithm *mv_algorithm_chooser_get(MvAlgorithmChooser *self)
{
    return self->algorithm;
}

void mv_algorithm_chooser_set(MvAlgorithmChooser *self, const MvAlgorithm *algorithm)
{
    self->algorithm = algorithm;
    gtk_label_set_text(self->name, _(algorithm->title));
}

void mv_algorithm_chooser_hide_hints(MvAlgorithmChooser *self, bool hidden)
{
    self->hides_hints = hidden;
    gtk_widget_set_visible(self->explanation, !hidden);
}

static void draw_thumbnail(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *trace)
{
    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(area), cr);
    MvRect all = {0, 0, width, height};

    mv_painter_rounded_path(painter, all, 6);
    mv_painter_fill(painter, mv_painter_palette(painter)->paper);
    mv_draw_thumbnail(painter, trace, mv_rect_grow(all, -3));
}

static GtkWidget *new_thumbnail(const MvAlgorithm *algorithm)
{
    GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", THUMBNAIL_WIDTH,
                                   "content-height", THUMBNAIL_HEIGHT, "valign", GTK_ALIGN_CENTER,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    MvTrace *trace = mv_simulate_for_thumbnail(algorithm);

    if (trace != NULL)
        mv_widget_set_draw_func(GTK_DRAWING_AREA(area), draw_thumbnail, trace,
                                (GDestroyNotify)mv_trace_unref);
    return area;
}

static GtkWidget *new_text(const char *text, const char *style)
{
    return g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                        PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, "css-classes",
                        (const char *[]){style, NULL}, NULL);
}

static GtkWidget *new_entry(const MvAlgorithm *algorithm, bool has_hints, int text_width)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    GtkWidget *words = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                    GTK_ALIGN_CENTER, "width-request", text_width, NULL);
    GtkWidget *entry = g_object_new(GTK_TYPE_FLOW_BOX_CHILD, "child", row, NULL);

    gtk_box_append(GTK_BOX(words), new_text(_(algorithm->title), "heading"));
    if (has_hints) {
        gtk_box_append(GTK_BOX(row), new_thumbnail(algorithm));
        gtk_box_append(GTK_BOX(words), new_text(_(algorithm->good_for), "story"));
    }
    gtk_box_append(GTK_BOX(row), words);
    gtk_accessible_update_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _(algorithm->title), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   has_hints ? _(algorithm->good_for) : "", -1);
    g_object_set_data(G_OBJECT(entry), "algorithm", (void *)algorithm);
    return entry;
}

static GPtrArray *list_algorithms(MvCollectiveId collective)
{
    GPtrArray *algorithms = g_ptr_array_new();

    for (const MvAlgorithm *const *each = mv_catalogue; *each != NULL; each++)
        if ((*each)->collective == collective)
            g_ptr_array_add(algorithms, (void *)*each);
    return algorithms;
}

/* Nothing is simulated until the gallery opens. */
static void fill_gallery(GtkMenuButton *button, void *data)
{
    MvAlgorithmChooser *self = data;
    g_autoptr(GPtrArray) algorithms = list_algorithms(self->algorithm->collective);
    guint n_columns = (algorithms->len + MAX_ROWS - 1) / MAX_ROWS;

    for (GtkFlowBoxChild *old; (old = gtk_flow_box_get_child_at_index(self->gallery, 0)) != NULL;)
        gtk_flow_box_remove(self->gallery, GTK_WIDGET(old));
    gtk_flow_box_set_min_children_per_line(self->gallery, n_columns);
    gtk_flow_box_set_max_children_per_line(self->gallery, n_columns);
    for (guint i = 0; i < algorithms->len; i++) {
        GtkWidget *entry = new_entry(algorithms->pdata[i], !self->hides_hints,
                                     n_columns > 2 ? NARROW_TEXT : WIDE_TEXT);

        gtk_flow_box_append(self->gallery, entry);
        if (algorithms->pdata[i] == self->algorithm)
            gtk_flow_box_select_child(self->gallery, GTK_FLOW_BOX_CHILD(entry));
    }
}

static void on_opened(MvAlgorithmChooser *self)
{
    g_autoptr(GList) selected = gtk_flow_box_get_selected_children(self->gallery);

    if (selected != NULL)
        gtk_widget_grab_focus(selected->data);
}

/* After a pick, the keys go back to stepping. */
static void on_picked(MvAlgorithmChooser *self, GObject *entry)
{
    const MvAlgorithm *algorithm = g_object_get_data(entry, "algorithm");

    gtk_menu_button_popdown(self->button);
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-picture", NULL);
    if (algorithm == self->algorithm)
        return;
    mv_algorithm_chooser_set(self, algorithm);
    g_signal_emit(self, chosen_signal, 0);
}

static void mv_algorithm_chooser_class_init(MvAlgorithmChooserClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    chosen_signal = g_signal_new("chosen", MV_TYPE_ALGORITHM_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/algorithm-chooser.ui");
    gtk_widget_class_bind_template_child(widget_class, MvAlgorithmChooser, button);
    gtk_widget_class_bind_template_child(widget_class, MvAlgorithmChooser, name);
    gtk_widget_class_bind_template_child(widget_class, MvAlgorithmChooser, explanation);
    gtk_widget_class_bind_template_child(widget_class, MvAlgorithmChooser, gallery);
    gtk_widget_class_bind_template_callback(widget_class, on_opened);
    gtk_widget_class_bind_template_callback(widget_class, on_picked);
}

static void mv_algorithm_chooser_init(MvAlgorithmChooser *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    /* A menu button would centre its child, but this one should look like a drop-down. */
    gtk_widget_set_halign(gtk_widget_get_parent(gtk_menu_button_get_child(self->button)),
                          GTK_ALIGN_FILL);
    mv_algorithm_chooser_set(self, mv_catalogue[0]);
    gtk_menu_button_set_create_popup_func(self->button, fill_gallery, self, NULL);
}
