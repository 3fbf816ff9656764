#include "canvas.h"

/* A step's animation: the flight, then a pause on the operands if anything is combined. */
enum { FLIGHT_MS = 650, QUEUE_MS = 1800, LANDING_MS = 450 };

static guint drawn_signal;

struct _MvCanvas {
    GtkDrawingArea parent_instance;
    MvSession *session;
    MvPicture *picture;
    MvArrangement arrangement;
    MvArrangement usual_arrangement;
    MvFrame frame;
    AdwAnimation *animation;
    guint flight_ms;
    MvPoint pointer;
    bool has_pointer;
    guint announcement;
};

G_DEFINE_FINAL_TYPE(MvCanvas, mv_canvas, GTK_TYPE_DRAWING_AREA)

static int hovered_rank(MvCanvas *self)
{
    return self->has_pointer ? mv_picture_rank_at(self->picture, self->pointer) : -1;
}

static void update_hover(MvCanvas *self)
{
    if (self->picture != NULL && self->frame.hovered != hovered_rank(self)) {
        self->frame.hovered = hovered_rank(self);
        gtk_widget_queue_draw(GTK_WIDGET(self));
    }
}

/* A frame may put another rank under the pointer, but labels must not change while GTK draws. */
static void announce(void *data)
{
    MvCanvas *self = data;

    self->announcement = 0;
    update_hover(self);
    g_signal_emit(self, drawn_signal, 0);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *unused)
{
    MvCanvas *self = MV_CANVAS(area);
    PangoContext *text = gtk_widget_get_pango_context(GTK_WIDGET(self));

    if (self->picture == NULL)
        return;
    self->frame.width = width;
    self->frame.height = height;
    self->frame.dark = adw_style_manager_get_dark(adw_style_manager_get_default());
    self->frame.font_family =
        pango_font_description_get_family(pango_context_get_font_description(text));
    mv_picture_draw(self->picture, cr, &self->frame);
    if (self->announcement == 0)
        self->announcement = g_idle_add_once(announce, self);
}

static void animate(double milliseconds, void *data)
{
    MvCanvas *self = data;
    double end = adw_timed_animation_get_value_to(ADW_TIMED_ANIMATION(self->animation));
    MvPhase before = self->frame.moment.phase;

    self->frame.progress =
        adw_easing_ease(ADW_EASE_IN_OUT_CUBIC, MIN(milliseconds / self->flight_ms, 1));
    if (milliseconds >= end)
        self->frame.moment.phase = MV_PHASE_DONE;
    else
        self->frame.moment.phase =
            milliseconds < self->flight_ms ? MV_PHASE_IN_FLIGHT : MV_PHASE_ARRIVED;
    if (before != MV_PHASE_ARRIVED || self->frame.moment.phase != before)
        gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* libadwaita skips the animation when the desktop asks for reduced motion. */
static void on_moved(MvCanvas *self)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;
    int step = mv_session_step(self->session);
    bool forward = step == self->frame.moment.step + 1 && step <= trace->last_step;

    if (step == self->frame.moment.step)
        return;
    adw_animation_skip(self->animation);
    self->frame.moment = (MvMoment){step, forward ? MV_PHASE_IN_FLIGHT : MV_PHASE_DONE};
    self->frame.progress = 0;
    if (forward) {
        bool queues = trace->first_message[step] < trace->messages.length &&
                      mv_trace_message(trace, trace->first_message[step])->role == MV_ROLE_READ;
        self->flight_ms = queues ? QUEUE_MS : FLIGHT_MS;

        guint duration = self->flight_ms + (mv_trace_fact(trace, "op") != NULL ? LANDING_MS : 0);
        adw_timed_animation_set_value_to(ADW_TIMED_ANIMATION(self->animation), duration);
        adw_timed_animation_set_duration(ADW_TIMED_ANIMATION(self->animation), duration);
        adw_animation_play(self->animation);
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void rebuild(MvCanvas *self)
{
    g_clear_pointer(&self->picture, mv_picture_free);
    self->picture = mv_picture_new(mv_session_playback(self->session), self->arrangement);
    self->frame.hovered = -1;
    mv_canvas_fit(self);
}

/* The user's choice of arrangement lasts while it applies and the default stays the same. */
static void on_loaded(MvCanvas *self)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;
    MvArrangement usual = mv_default_arrangement(trace);

    if (usual != self->usual_arrangement || !mv_arrangement_applies(self->arrangement, trace))
        self->arrangement = usual;
    self->usual_arrangement = usual;
    adw_animation_skip(self->animation);
    self->frame.moment = (MvMoment){0, MV_PHASE_DONE};
    self->frame.selected = -1;
    rebuild(self);
}

MvArrangement mv_canvas_arrangement(MvCanvas *self)
{
    return self->arrangement;
}

MvMoment mv_canvas_moment(MvCanvas *self)
{
    return self->frame.moment;
}

void mv_canvas_watch(MvCanvas *self, MvSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "moved", G_CALLBACK(on_moved), self, G_CONNECT_SWAPPED);
}

void mv_canvas_arrange(MvCanvas *self, MvArrangement arrangement)
{
    bool changes = self->picture != NULL && arrangement != self->arrangement;

    self->arrangement = arrangement;
    if (changes)
        rebuild(self);
}

void mv_canvas_move(MvCanvas *self, MvPoint from, MvPoint to, double doublings)
{
    if (self->picture == NULL)
        return;

    MvView view = mv_camera_view(self->frame.camera, self->picture->layout,
                                 gtk_widget_get_width(GTK_WIDGET(self)),
                                 gtk_widget_get_height(GTK_WIDGET(self)));
    mv_camera_move(&self->frame.camera, self->picture->layout, &view, from, to, doublings);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void mv_canvas_fit(MvCanvas *self)
{
    self->frame.camera = (MvCamera){0};
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

MvPoint mv_canvas_centre(MvCanvas *self)
{
    return (MvPoint){gtk_widget_get_width(GTK_WIDGET(self)) / 2.0,
                     gtk_widget_get_height(GTK_WIDGET(self)) / 2.0};
}

void mv_canvas_point_at(MvCanvas *self, const MvPoint *point)
{
    self->has_pointer = point != NULL;
    if (point != NULL)
        self->pointer = *point;
    update_hover(self);
}

MvPoint mv_canvas_focus_point(MvCanvas *self)
{
    return self->has_pointer ? self->pointer : mv_canvas_centre(self);
}

void mv_canvas_select_at(MvCanvas *self, MvPoint point)
{
    if (self->picture != NULL)
        self->frame.selected = mv_picture_rank_at(self->picture, point);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

char *mv_canvas_status(MvCanvas *self)
{
    int rank = self->frame.hovered >= 0 ? self->frame.hovered : self->frame.selected;
    bool drawn = self->picture != NULL && self->picture->scene.level >= 0;

    return drawn && rank >= 0 ? mv_picture_describe(self->picture, rank) : NULL;
}

static void mv_canvas_dispose(GObject *object)
{
    MvCanvas *self = MV_CANVAS(object);

    g_clear_handle_id(&self->announcement, g_source_remove);
    g_clear_object(&self->animation);
    g_clear_pointer(&self->picture, mv_picture_free);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(mv_canvas_parent_class)->dispose(object);
}

static void mv_canvas_class_init(MvCanvasClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = mv_canvas_dispose;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
    drawn_signal = g_signal_new("drawn", MV_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void mv_canvas_init(MvCanvas *self)
{
    self->frame = (MvFrame){.selected = -1, .hovered = -1};
    self->flight_ms = FLIGHT_MS;
    self->animation =
        adw_timed_animation_new(GTK_WIDGET(self), 0, FLIGHT_MS, FLIGHT_MS,
                                adw_callback_animation_target_new(animate, self, NULL));
    adw_timed_animation_set_easing(ADW_TIMED_ANIMATION(self->animation), ADW_LINEAR);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
    mv_canvas_add_gestures(self);
}
