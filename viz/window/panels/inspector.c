#include "viz/window/panels/inspector.h"

#include "viz/window/prose.h"

struct _MvInspector {
    GtkBox parent_instance;
    GtkLabel *text;
    GtkButton *value_button;
    MvSession *session;
};

G_DEFINE_FINAL_TYPE(MvInspector, mv_inspector, GTK_TYPE_BOX)

static void on_changed(MvInspector *self, MvSelection *selection)
{
    const char *text = mv_selection_text(selection);

    if (text == NULL)
        return;
    mv_label_set_prose(self->text, text);
    gtk_widget_set_visible(GTK_WIDGET(self->value_button), mv_selection_rank(selection) >= 0);
    gtk_button_set_label(self->value_button,
                         !mv_trace_has_buffers(mv_session_playback(self->session)->trace)
                             ? _("What Led Here")
                             : _("Trace a Value"));
}

void mv_inspector_set_session(MvInspector *self, MvSession *session, MvSelection *selection)
{
    self->session = session;
    g_signal_connect_object(selection, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
}

static void mv_inspector_class_init(MvInspectorClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/inspector.ui");
    gtk_widget_class_bind_template_child(widget_class, MvInspector, text);
    gtk_widget_class_bind_template_child(widget_class, MvInspector, value_button);
}

static void mv_inspector_init(MvInspector *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
