#include "viz/window/canvas/overview-canvas.h"

#include "viz/draw/overview/describe-place.h"
#include "viz/draw/overview/overview-picture.h"
#include "viz/window/canvas/canvas-input.h"
#include "viz/window/canvas/widget-painter.h"

static guint status_signal;

struct _MvOverviewCanvas {
    GtkDrawingArea parent_instance;
    MvSession *session;
    MvOverview *overview; /* that the frame points into, or NULL */
    MvOverviewFrame frame;
    double largest_scale;
    MvPoint pointer;
    bool has_pointer;
};

G_DEFINE_FINAL_TYPE(MvOverviewCanvas, mv_overview_canvas, GTK_TYPE_DRAWING_AREA)

static double scale_of(MvOverviewCanvas *self)
{
    return mv_widget_scale(GTK_WIDGET(self), self->largest_scale);
}

static MvPoint in_picture(MvOverviewCanvas *self, MvPoint point)
{
    return (MvPoint){point.x / scale_of(self), point.y / scale_of(self)};
}

/* Returns the frame, with the widget's size and the session's program and place. So it does not
 * matter whether this widget has heard of a change yet. */
static MvOverviewFrame *current_frame(MvOverviewCanvas *self)
{
    MvOverview *overview = mv_session_overview(self->session);
    MvRunPlace place = mv_session_place(self->session);

    if (overview != self->overview) {
        mv_overview_unref(self->overview);
        self->overview = mv_overview_ref(overview);
        self->frame = mv_overview_frame(overview, 0, 0);
    }
    self->frame.width = gtk_widget_get_width(GTK_WIDGET(self)) / scale_of(self);
    self->frame.height = gtk_widget_get_height(GTK_WIDGET(self)) / scale_of(self);
    /* How far a place must be zoomed depends on the size, so that waits until there is one. */
    if (self->frame.height > 0 && !mv_places_are_equal(place, self->frame.selected)) {
        self->frame.selected = place;
        mv_overview_reveal(&self->frame, place);
    }
    return &self->frame;
}

MvOverviewFrame mv_overview_canvas_frame(MvOverviewCanvas *self)
{
    return *current_frame(self);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *unused)
{
    MvOverviewCanvas *self = MV_OVERVIEW_CANVAS(area);

    cairo_scale(cr, scale_of(self), scale_of(self));

    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(self), cr);
    mv_draw_overview(painter, current_frame(self));
}

static void redraw(MvOverviewCanvas *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, status_signal, 0);
}

static MvRunPlace pointed_place(MvOverviewCanvas *self)
{
    return self->has_pointer && mv_session_shows_overview(self->session)
               ? mv_overview_pick(current_frame(self), in_picture(self, self->pointer))
               : (MvRunPlace){};
}

char *mv_overview_canvas_status(MvOverviewCanvas *self)
{
    MvRunPlace place = pointed_place(self);

    return place.kind != MV_AT_RUN ? mv_narrate_place(self->overview, place) : NULL;
}

void mv_overview_canvas_point_at(MvOverviewCanvas *self, const MvPoint *point)
{
    self->has_pointer = point != NULL;
    if (point != NULL)
        self->pointer = *point;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                    pointed_place(self).kind != MV_AT_RUN ? "pointer" : NULL);
    g_signal_emit(self, status_signal, 0);
}

void mv_overview_canvas_select_at(MvOverviewCanvas *self, MvPoint point)
{
    MvRunPlace place = mv_overview_pick(current_frame(self), in_picture(self, point));

    if (place.kind != MV_AT_RUN)
        mv_session_set_place(self->session, place);
}

static void move(MvOverviewCanvas *self, MvPoint from, MvPoint to, double doublings)
{
    mv_overview_move(current_frame(self), in_picture(self, from), in_picture(self, to), doublings);
    redraw(self);
}

void mv_overview_canvas_look(MvOverviewCanvas *self, MvPoint by, double doublings)
{
    MvPoint centre = {gtk_widget_get_width(GTK_WIDGET(self)) / 2.0,
                      gtk_widget_get_height(GTK_WIDGET(self)) / 2.0};

    move(self, centre, (MvPoint){centre.x - by.x, centre.y - by.y}, doublings);
}

void mv_overview_canvas_fit(MvOverviewCanvas *self)
{
    mv_overview_reveal(current_frame(self), (MvRunPlace){});
    redraw(self);
}

void mv_overview_canvas_magnify(MvOverviewCanvas *self, double scale)
{
    self->largest_scale = scale;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_session_changed(MvOverviewCanvas *self)
{
    if (mv_session_overview(self->session) != NULL)
        current_frame(self);
    else
        g_clear_pointer(&self->overview, mv_overview_unref);
    redraw(self);
}

void mv_overview_canvas_set_session(MvOverviewCanvas *self, MvSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "notify::document", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::place", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
}

/* A drag can outlast the program that it began on. */
static void on_drag(GtkWidget *widget, MvPoint from, MvPoint to, double doublings)
{
    if (mv_session_shows_overview(MV_OVERVIEW_CANVAS(widget)->session))
        move(MV_OVERVIEW_CANVAS(widget), from, to, doublings);
}

static void on_zoom(GtkWidget *widget, double doublings)
{
    MvPoint pointer = MV_OVERVIEW_CANVAS(widget)->pointer;

    on_drag(widget, pointer, pointer, doublings);
}

static void on_click(GtkWidget *widget, MvPoint point)
{
    if (mv_session_shows_overview(MV_OVERVIEW_CANVAS(widget)->session))
        mv_overview_canvas_select_at(MV_OVERVIEW_CANVAS(widget), point);
}

static void on_hover(GtkWidget *widget, const MvPoint *point)
{
    mv_overview_canvas_point_at(MV_OVERVIEW_CANVAS(widget), point);
}

static void mv_overview_canvas_finalize(GObject *object)
{
    mv_overview_unref(MV_OVERVIEW_CANVAS(object)->overview);
    g_clear_object(&MV_OVERVIEW_CANVAS(object)->session);
    G_OBJECT_CLASS(mv_overview_canvas_parent_class)->finalize(object);
}

static void mv_overview_canvas_class_init(MvOverviewCanvasClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = mv_overview_canvas_finalize;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
    status_signal = g_signal_new("status-changed", MV_TYPE_OVERVIEW_CANVAS, G_SIGNAL_RUN_LAST, 0,
                                 NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void mv_overview_canvas_init(MvOverviewCanvas *self)
{
    static const MvCanvasInput input = {
        .move = on_drag, .zoom = on_zoom, .click = on_click, .hover = on_hover};

    self->largest_scale = 1;
    mv_widget_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    mv_canvas_input_attach(GTK_WIDGET(self), &input);
}
