#include "viz/window/canvas/canvas.h"

#include "viz/window/canvas/canvas-input.h"
#include "viz/window/canvas/widget-painter.h"

/* A step's animation: the flight, then a pause on the operands if anything is combined. */
enum { FLIGHT_MS = 650, QUEUE_MS = 1800, LANDING_MS = 450 };
enum { FOLDING_MS = 900, MAX_FOLDED_RANKS = 4096 };

static guint drawn_signal;

struct _MvCanvas {
    GtkDrawingArea parent_instance;
    MvSession *session;
    MvSelection *selection;
    MvColumn column;
    MvDocument *document; /* that the figure points into */
    MvFigure *figure;
    MvViewKind view; /* The figure is still the cube while that unfolds. */
    MvFrame frame;
    double scale;
    double largest_scale;
    AdwAnimation *flight;
    AdwAnimation *folding;
    guint flight_ms;
    MvPoint pointer;
    bool has_pointer;
    MvLegendSet legend;
    guint announcement;
};

G_DEFINE_FINAL_TYPE(MvCanvas, mv_canvas, GTK_TYPE_DRAWING_AREA)

static MvPoint in_figure(MvCanvas *self, MvPoint point)
{
    return (MvPoint){point.x / self->scale, point.y / self->scale};
}

/* Returns the frame, with the widget's size. */
static MvFrame *measure(MvCanvas *self)
{
    const MvPlayback *other =
        mv_session_side(self->session, self->column == MV_MAIN ? MV_BESIDE : MV_MAIN);

    self->scale = mv_widget_scale(GTK_WIDGET(self), self->largest_scale);
    self->frame.width = gtk_widget_get_width(GTK_WIDGET(self)) / self->scale;
    self->frame.height = gtk_widget_get_height(GTK_WIDGET(self)) / self->scale;
    /* Both sides have the same kind of labels, so that they can be compared. */
    self->frame.labels =
        mv_settle_labels(mv_session_labels(self->session), mv_session_playback(self->session));
    self->frame.hides_future = mv_session_hides_future(self->session);
    self->frame.longest_time =
        other != NULL ? mv_shared_time(self->figure->playback->trace, other->trace) : 0;
    return &self->frame;
}

static void update_hover(MvCanvas *self)
{
    MvPick pick = self->figure != NULL && self->has_pointer
                      ? mv_figure_pick(self->figure, in_figure(self, self->pointer))
                      : MV_NO_PICK;

    gtk_widget_set_cursor_from_name(
        GTK_WIDGET(self),
        self->column == MV_MAIN && (pick.is_value || pick.message >= 0) ? "pointer" : NULL);
    if (self->frame.hovered != pick.rank) {
        self->frame.hovered = pick.rank;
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

/* The other trace has the same ranks, but its own messages and values. */
static MvFrame with_selection(MvCanvas *self)
{
    const MvDifference *difference = mv_session_difference(self->session);
    MvFrame frame = self->frame;
    int rank = mv_selection_rank(self->selection);

    if (self->column == MV_MAIN)
        mv_selection_fill_frame(self->selection, &frame);
    frame.selected = rank < self->figure->playback->trace->n_ranks ? rank : -1;
    if (frame.marks == NULL && difference != NULL && difference->step == frame.moment.step)
        frame.marks = difference->only[self->column == MV_MAIN ? 0 : 1];
    return frame;
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *unused)
{
    MvCanvas *self = MV_CANVAS(area);
    if (self->figure == NULL)
        return;

    measure(self);
    cairo_scale(cr, self->scale, self->scale);

    MvFrame frame = with_selection(self);
    g_autoptr(MvPainter) painter = mv_widget_painter_new(GTK_WIDGET(self), cr);
    mv_figure_draw(self->figure, painter, &frame);
    if (frame.moment.phase == MV_PHASE_DONE)
        self->legend = self->figure->legend;
    if (self->announcement == 0)
        self->announcement = g_idle_add_once(announce, self);
}

static void fly(double milliseconds, void *data)
{
    MvCanvas *self = data;
    double end = adw_timed_animation_get_value_to(ADW_TIMED_ANIMATION(self->flight));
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

/* Whether the session has another document for this side than the figure shows. */
static bool is_outdated(MvCanvas *self)
{
    return self->document != mv_session_document(self->session, self->column);
}

/* libadwaita skips the animation when the desktop asks for reduced motion. */
static void on_step_changed(MvCanvas *self)
{
    int step = mv_session_own_step(self->session, self->column);
    if (self->figure == NULL || is_outdated(self) || step == self->frame.moment.step)
        return;

    const MvTrace *trace = self->figure->playback->trace;
    bool forward = step == self->frame.moment.step + 1 && step <= trace->last_step;
    adw_animation_skip(self->flight);
    self->frame.moment = (MvMoment){step, forward ? MV_PHASE_IN_FLIGHT : MV_PHASE_DONE};
    self->frame.progress = 0;
    if (forward) {
        bool queues = trace->first_message[step] < trace->messages.length &&
                      mv_trace_message(trace, trace->first_message[step]).role == MV_ROLE_READ;
        self->flight_ms = queues ? QUEUE_MS : FLIGHT_MS;

        guint duration =
            self->flight_ms + (mv_trace_choice(trace, MV_CHOICE_OP) != NULL ? LANDING_MS : 0);
        adw_timed_animation_set_value_to(ADW_TIMED_ANIMATION(self->flight), duration);
        adw_timed_animation_set_duration(ADW_TIMED_ANIMATION(self->flight),
                                         (guint)(duration / mv_session_speed(self->session)));
        adw_animation_play(self->flight);
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void rebuild(MvCanvas *self, MvViewKind view)
{
    const MvPlayback *playback = mv_session_side(self->session, self->column);

    g_clear_pointer(&self->figure, mv_figure_free);
    mv_set_document(&self->document, mv_session_document(self->session, self->column));
    self->figure = playback != NULL ? mv_figure_new(playback, view) : NULL;
    self->frame.hovered = -1;
    self->legend = 0;
    mv_canvas_fit(self);
}

static void fold(double unfolding, void *data)
{
    MvCanvas *self = data;

    self->frame.unfolding = unfolding;
    if (unfolding == 1 && self->view == MV_VIEW_TREE)
        rebuild(self, MV_VIEW_TREE);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void load(MvCanvas *self, MvViewKind view)
{
    self->view = MV_VIEW_USUAL;
    adw_animation_skip(self->flight);
    adw_animation_skip(self->folding);
    self->view = view;
    self->frame.unfolding = 0;
    self->frame.moment =
        (MvMoment){mv_session_own_step(self->session, self->column), MV_PHASE_DONE};
    rebuild(self, view);
}

static bool is_binomial(const MvTrace *trace, MvViewKind view)
{
    return view == MV_VIEW_CUBE || (view == MV_VIEW_TREE && !mv_has_own_tree(trace));
}

/* Between the tree and the cube, the ranks glide from one drawing to the other. */
void mv_canvas_update(MvCanvas *self, MvViewKind view)
{
    if (is_outdated(self))
        load(self, view);
    if (self->figure == NULL || view == self->view)
        return;

    const MvTrace *trace = self->figure->playback->trace;
    double start = self->figure->view == MV_VIEW_TREE ? 1 : self->frame.unfolding;
    if (!is_binomial(trace, view) || !is_binomial(trace, self->view) ||
        trace->n_ranks > MAX_FOLDED_RANKS) {
        load(self, view);
        return;
    }
    self->view = view;
    self->frame.unfolding = start;
    rebuild(self, MV_VIEW_CUBE);
    adw_timed_animation_set_value_from(ADW_TIMED_ANIMATION(self->folding), start);
    adw_timed_animation_set_value_to(ADW_TIMED_ANIMATION(self->folding), view == MV_VIEW_TREE);
    adw_animation_play(self->folding);
}

void mv_canvas_magnify(MvCanvas *self, double scale)
{
    self->largest_scale = scale;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

MvMoment mv_canvas_moment(MvCanvas *self)
{
    return self->frame.moment;
}

MvLegendSet mv_canvas_legend(MvCanvas *self)
{
    return self->legend;
}

void mv_canvas_set_session(MvCanvas *self, MvSession *session, MvSelection *selection,
                           MvColumn column)
{
    self->session = g_object_ref(session);
    self->selection = g_object_ref(selection);
    self->column = column;
    g_signal_connect_object(session, "notify::step", G_CALLBACK(on_step_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::labels", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::hides-future", G_CALLBACK(gtk_widget_queue_draw),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
}

void mv_canvas_move(MvCanvas *self, MvPoint from, MvPoint to, double doublings)
{
    if (self->figure != NULL)
        mv_figure_move(self->figure, measure(self), in_figure(self, from), in_figure(self, to),
                       doublings);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void mv_canvas_fit(MvCanvas *self)
{
    self->frame.camera = (MvCamera){};
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void mv_canvas_reveal(MvCanvas *self, int rank)
{
    if (self->figure != NULL && rank >= 0 && rank < self->figure->playback->trace->n_ranks)
        mv_figure_reveal(self->figure, measure(self), rank);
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

void mv_canvas_select_at(MvCanvas *self, MvPoint point)
{
    if (self->figure == NULL)
        return;

    MvPick pick = mv_figure_pick(self->figure, in_figure(self, point));
    if (self->column == MV_MAIN)
        mv_selection_pick(self->selection, pick);
    else if (pick.rank < mv_session_playback(self->session)->trace->n_ranks)
        mv_selection_pick(self->selection, mv_pick_rank(pick.rank));
}

char *mv_canvas_status(MvCanvas *self)
{
    if (self->figure == NULL)
        return NULL;

    int rank = self->frame.hovered >= 0  ? self->frame.hovered
               : self->column == MV_MAIN ? mv_selection_rank(self->selection)
                                         : -1;
    return rank >= 0 ? mv_figure_describe(self->figure, rank, self->frame.moment) : NULL;
}

static void on_drag(GtkWidget *widget, MvPoint from, MvPoint to, double doublings)
{
    mv_canvas_move(MV_CANVAS(widget), from, to, doublings);
}

static void on_zoom(GtkWidget *widget, double doublings)
{
    MvCanvas *self = MV_CANVAS(widget);
    MvPoint point = self->has_pointer ? self->pointer : mv_canvas_centre(self);

    mv_canvas_move(self, point, point, doublings);
}

static void on_click(GtkWidget *widget, MvPoint point)
{
    mv_canvas_select_at(MV_CANVAS(widget), point);
}

static void on_hover(GtkWidget *widget, const MvPoint *point)
{
    mv_canvas_point_at(MV_CANVAS(widget), point);
}

static void mv_canvas_dispose(GObject *object)
{
    MvCanvas *self = MV_CANVAS(object);

    self->view = MV_VIEW_USUAL;
    g_clear_handle_id(&self->announcement, g_source_remove);
    g_clear_object(&self->flight);
    g_clear_object(&self->folding);
    g_clear_pointer(&self->figure, mv_figure_free);
    g_clear_pointer(&self->document, mv_document_unref);
    g_clear_object(&self->selection);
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
    static const MvCanvasInput input = {
        .move = on_drag, .zoom = on_zoom, .click = on_click, .hover = on_hover};
    GtkWidget *widget = GTK_WIDGET(self);

    self->frame = mv_frame(0, 0, 0);
    self->scale = self->largest_scale = 1;
    self->flight_ms = FLIGHT_MS;
    self->flight = adw_timed_animation_new(widget, 0, FLIGHT_MS, FLIGHT_MS,
                                           adw_callback_animation_target_new(fly, self, NULL));
    adw_timed_animation_set_easing(ADW_TIMED_ANIMATION(self->flight), ADW_LINEAR);
    self->folding = adw_timed_animation_new(widget, 1, 0, FOLDING_MS,
                                            adw_callback_animation_target_new(fold, self, NULL));
    adw_timed_animation_set_easing(ADW_TIMED_ANIMATION(self->folding), ADW_EASE_IN_OUT_CUBIC);
    mv_widget_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    mv_canvas_input_attach(widget, &input);
}
