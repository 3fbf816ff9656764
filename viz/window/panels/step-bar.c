#include "viz/window/panels/step-bar.h"

#include "viz/draw/phase-bar.h"
#include "viz/window/canvas/widget-painter.h"

/* A click left of the bar goes to the start, and one right of it to the end. */
enum { MARGIN = 12 };

struct _MvStepBar {
    GtkBox parent_instance;
    GtkWidget *buttons;
    GtkButton *play_button;
    GtkDrawingArea *slider;
    MvSession *session;
    MvPhaseBar drawn[MV_N_COLUMNS]; /* Only their places are used later: a trace may have gone. */
};

G_DEFINE_FINAL_TYPE(MvStepBar, mv_step_bar, GTK_TYPE_BOX)

/* Side by side, each trace has its own bar. */
static guint n_bars(MvStepBar *self)
{
    return mv_session_side(self->session, MV_BESIDE) != NULL ? MV_N_COLUMNS : 1;
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
    MvStepBar *self = data;
    if (mv_session_playback(self->session) == NULL)
        return;

    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(area), cr);
    double text_size = mv_widget_text_size(GTK_WIDGET(area));
    double top = MAX(floor((height - mv_phase_bar_height(text_size)) / 2), 0);
    double share = (double)width / n_bars(self);
    for (MvColumn i = 0; i < n_bars(self); i++) {
        MvRect rect = {i * share + MARGIN, top, (i + 1) * share - MARGIN, height};

        self->drawn[i] =
            mv_phase_bar(painter, mv_session_side(self->session, i)->trace, rect, text_size);
        mv_draw_phase_bar(painter, &self->drawn[i], mv_session_own_step(self->session, i));
    }
}

static void on_dragged(MvStepBar *self, double unused_x, double unused_y, GtkGestureDrag *drag)
{
    double start = 0;
    double offset = 0;

    gtk_gesture_drag_get_start_point(drag, &start, NULL);
    gtk_gesture_drag_get_offset(drag, &offset, NULL);

    bool is_beside = n_bars(self) > 1 && 2 * start > gtk_widget_get_width(GTK_WIDGET(self->slider));
    const MvPhaseBar *bar = &self->drawn[is_beside ? MV_BESIDE : MV_MAIN];
    mv_session_set_step(self->session, mv_phase_bar_step_at(bar, start + offset));
}

static void update_slider(MvStepBar *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self->slider), !mv_session_hides_future(self->session));
    gtk_accessible_update_property(
        GTK_ACCESSIBLE(self->slider), GTK_ACCESSIBLE_PROPERTY_VALUE_MIN, 0.0,
        GTK_ACCESSIBLE_PROPERTY_VALUE_MAX, (double)mv_session_end(self->session),
        GTK_ACCESSIBLE_PROPERTY_VALUE_NOW, (double)mv_session_step(self->session), -1);
    gtk_widget_queue_draw(GTK_WIDGET(self->slider));
}

static void on_playing_changed(MvStepBar *self)
{
    gtk_button_set_label(self->play_button,
                         mv_session_is_playing(self->session) ? _("Pause") : _("Play"));
}

void mv_step_bar_show_buttons(MvStepBar *self, bool shown)
{
    gtk_widget_set_visible(self->buttons, shown);
}

void mv_step_bar_set_session(MvStepBar *self, MvSession *session)
{
    static const char *const changes[] = {"notify::document", "notify::compared", "notify::step",
                                          "notify::hides-future"};

    self->session = session;
    mv_widget_set_draw_func(self->slider, draw, self, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        g_signal_connect_object(session, changes[i], G_CALLBACK(update_slider), self,
                                G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::playing", G_CALLBACK(on_playing_changed), self,
                            G_CONNECT_SWAPPED);
}

static void mv_step_bar_class_init(MvStepBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/panels/step-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, MvStepBar, buttons);
    gtk_widget_class_bind_template_child(widget_class, MvStepBar, play_button);
    gtk_widget_class_bind_template_child(widget_class, MvStepBar, slider);
    gtk_widget_class_bind_template_callback(widget_class, on_dragged);
}

static void mv_step_bar_init(MvStepBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
