#include "viz/window/panels/view-bar.h"

#include "viz/teaching/view-request.h"
#include "viz/window/keys.h"

struct _MvViewBar {
    GtkBox parent_instance;
    GMenu *arrangements;
    GMenu *charts;
    GtkLabel *view_label;
    MvSession *session;
};

G_DEFINE_FINAL_TYPE(MvViewBar, mv_view_bar, GTK_TYPE_BOX)

static void add_item(GMenu *menu, const char *view_name)
{
    g_autofree char *action = g_strconcat("view::", view_name, NULL);
    g_autofree char *window_action = g_strconcat("win.", action, NULL);
    const MvKey *key = mv_key_of(action);
    g_autoptr(GMenuItem) item = g_menu_item_new(_(key->title), window_action);

    g_menu_item_set_attribute(item, "accel", "s", key->keys);
    g_menu_append_item(menu, item);
}

static void update_menu(MvViewBar *self)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;

    g_menu_remove_all(self->arrangements);
    g_menu_remove_all(self->charts);
    if (mv_session_overview(self->session) != NULL)
        add_item(self->arrangements, MV_OVERVIEW_NAME);
    for (MvViewKind view = 0; view < MV_N_VIEWS; view++)
        if (view != MV_VIEW_BUFFERS && mv_view_applies(view, trace))
            add_item(mv_view_is_arrangement(view) || view == MV_VIEW_CUBE ? self->arrangements
                                                                          : self->charts,
                     mv_view_names[view]);
}

/* The raw buffers are a choice within the memory view. */
static void update_label(MvViewBar *self)
{
    MvViewKind view = mv_session_view(self->session);
    bool shows_overview = mv_session_shows_overview(self->session);
    g_autofree char *action =
        g_strconcat("view::",
                    shows_overview ? MV_OVERVIEW_NAME
                                   : mv_view_names[view == MV_VIEW_BUFFERS ? MV_VIEW_MEMORY : view],
                    NULL);

    gtk_label_set_text(self->view_label, _(mv_key_of(action)->title));
}

static void on_document_changed(MvViewBar *self)
{
    update_menu(self);
    update_label(self);
}

void mv_view_bar_set_session(MvViewBar *self, MvSession *session)
{
    self->session = session;
    g_signal_connect_object(session, "notify::document", G_CALLBACK(on_document_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::view", G_CALLBACK(update_label), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::shows-overview", G_CALLBACK(update_label), self,
                            G_CONNECT_SWAPPED);
}

static void mv_view_bar_class_init(MvViewBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/view-bar.ui");
#define BIND(child) gtk_widget_class_bind_template_child(widget_class, MvViewBar, child)
    BIND(arrangements);
    BIND(charts);
    BIND(view_label);
}

static void mv_view_bar_init(MvViewBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
