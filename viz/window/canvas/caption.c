#include "viz/window/canvas/caption.h"

#include "base/text.h"
#include "viz/window/canvas/widget-painter.h"

enum { LONGEST_IDEA = 600 };

struct _MvCaption {
    GtkBox parent_instance;
    GtkOrientable *top;
    GtkLabel *heading;
    GtkLabel *cost;
    GtkDrawingArea *idea_area;
    char *idea;
};

G_DEFINE_FINAL_TYPE(MvCaption, mv_caption, GTK_TYPE_BOX)

static void draw_idea(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    MvCaption *self = data;
    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(area), cr);

    mv_painter_paragraph(painter, mv_or_empty(self->idea), (MvRect){0, 0, width, height},
                         mv_widget_text_size(GTK_WIDGET(area)), MV_ALIGN_LEFT,
                         mv_painter_palette(painter)->ink);
}

void mv_caption_set_text(MvCaption *self, const char *heading, const char *idea, const char *cost)
{
    g_free(self->idea);
    self->idea = mv_abridge(idea, LONGEST_IDEA);
    gtk_label_set_text(self->heading, heading);
    gtk_label_set_text(self->cost, cost);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->idea_area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   self->idea, -1);
    gtk_widget_queue_draw(GTK_WIDGET(self->idea_area));
}

void mv_caption_set_narrow(MvCaption *self, bool narrow)
{
    gtk_orientable_set_orientation(self->top,
                                   narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
    gtk_label_set_xalign(self->cost, narrow ? 0 : 1);
    (narrow ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self), "narrow");
}

static void mv_caption_finalize(GObject *object)
{
    g_free(MV_CAPTION(object)->idea);
    G_OBJECT_CLASS(mv_caption_parent_class)->finalize(object);
}

static void mv_caption_class_init(MvCaptionClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = mv_caption_finalize;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/canvas/caption.ui");
    gtk_widget_class_bind_template_child(widget_class, MvCaption, top);
    gtk_widget_class_bind_template_child(widget_class, MvCaption, heading);
    gtk_widget_class_bind_template_child(widget_class, MvCaption, cost);
    gtk_widget_class_bind_template_child(widget_class, MvCaption, idea_area);
}

static void mv_caption_init(MvCaption *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mv_widget_set_draw_func(self->idea_area, draw_idea, self, NULL);
}
