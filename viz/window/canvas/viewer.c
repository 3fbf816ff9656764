#include "viz/window/canvas/viewer.h"

#include <string.h>

#include "analysis/text/describe-difference.h"
#include "analysis/text/describe-profile.h"
#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "base/names.h"
#include "base/text.h"
#include "viz/draw/overview/describe-place.h"
#include "viz/window/canvas/caption.h"
#include "viz/window/canvas/step-words.h"
#include "viz/window/prose.h"

#define PRESENTING_SCALE 1.4

struct _MvViewer {
    GtkBox parent_instance;
    GtkWidget *back_button;
    GtkLabel *back_label;
    GtkLabel *title;
    GtkButton *source_badge;
    GtkWidget *rank_bar;
    GtkEntry *rank_entry;
    MvOverviewCanvas *overview;
    GtkWidget *columns;
    GtkWidget *main_heading;
    GtkLabel *main_name;
    GtkLabel *main_cost;
    MvCanvas *main_canvas;
    MvCaption *main_caption;
    GtkWidget *beside_column;
    GtkLabel *beside_name;
    GtkLabel *beside_cost;
    MvCanvas *beside_canvas;
    MvCaption *beside_caption;
    GtkWidget *difference_bar;
    GtkLabel *difference_label;
    GtkWidget *difference_button;
    MvCaption *place_caption;
    MvLegend *legend;

    MvSession *session;
    MvSelection *selection;
    MvViewerLayout layout;
    MvStepWords words[MV_N_COLUMNS];
};

G_DEFINE_FINAL_TYPE(MvViewer, mv_viewer, GTK_TYPE_BOX)

MvCanvas *mv_viewer_canvas(MvViewer *self, MvColumn column)
{
    return column == MV_MAIN ? self->main_canvas : self->beside_canvas;
}

MvOverviewCanvas *mv_viewer_overview(MvViewer *self)
{
    return self->overview;
}

MvLegend *mv_viewer_legend(MvViewer *self)
{
    return self->legend;
}

/* The overview, if it is on screen. */
static const MvOverview *shown_overview(MvViewer *self)
{
    return mv_session_shows_overview(self->session) ? mv_session_overview(self->session) : NULL;
}

void mv_viewer_focus_picture(MvViewer *self)
{
    gtk_widget_grab_focus(shown_overview(self) != NULL ? GTK_WIDGET(self->overview)
                                                       : GTK_WIDGET(self->main_canvas));
}

void mv_viewer_fit(MvViewer *self)
{
    if (shown_overview(self) != NULL) {
        mv_overview_canvas_fit(self->overview);
        return;
    }
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        mv_canvas_fit(mv_viewer_canvas(self, column));
}

void mv_viewer_look(MvViewer *self, MvPoint by, double doublings)
{
    MvPoint centre = mv_canvas_centre(self->main_canvas);

    if (shown_overview(self) != NULL) {
        mv_overview_canvas_look(self->overview, by, doublings);
        return;
    }
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        mv_canvas_move(mv_viewer_canvas(self, column), centre,
                       (MvPoint){centre.x - by.x, centre.y - by.y}, doublings);
}

char *mv_viewer_status(MvViewer *self)
{
    if (shown_overview(self) != NULL)
        return mv_overview_canvas_status(self->overview);

    char *beside = mv_canvas_status(self->beside_canvas);
    return beside != NULL ? beside : mv_canvas_status(self->main_canvas);
}

static void update_canvases(MvViewer *self)
{
    const MvTrace *trace = mv_session_playback(self->session)->trace;
    const MvPlayback *other = mv_session_side(self->session, MV_BESIDE);
    MvViewKind view = mv_session_view(self->session);

    mv_canvas_update(self->main_canvas, view);
    mv_canvas_update(self->beside_canvas,
                     other != NULL ? mv_view_beside(view, trace, other->trace) : view);
}

static void update_heading(MvViewer *self)
{
    const MvOverview *overview = shown_overview(self);
    const MvTrace *trace =
        overview != NULL ? overview->trace : mv_session_playback(self->session)->trace;
    bool is_plain = self->layout.hides_algorithm || mv_session_difference(self->session) != NULL;
    g_autofree char *title = overview != NULL ? mv_describe_run(trace, overview->profile)
                             : is_plain       ? mv_describe_call(trace)
                                              : mv_narrate_title(trace);
    g_autofree char *origin = mv_describe_origin(trace);
    const char *kind = !trace->complete || mv_trace_is_wrong(trace) ? "flawed"
                       : mv_trace_is_modelled(trace)                ? "simulated"
                                                                    : "measured";

    mv_label_set_prose(self->title, title);
    gtk_button_set_label(self->source_badge, origin);
    /* The badge lies above the second side, so it must be true of that one too. */
    gtk_widget_set_visible(GTK_WIDGET(self->source_badge),
                           overview != NULL || !mv_sides_differ_in_origin(self->session));
    gtk_widget_set_css_classes(GTK_WIDGET(self->source_badge),
                               (const char *[]){"badge", kind, NULL});
}

static void name_side(MvViewer *self, MvColumn column, GtkLabel *name_label, GtkLabel *cost_label)
{
    g_autofree char *name = mv_side_name(self->session, column);
    g_autofree char *cost = mv_side_cost(self->session, column);

    gtk_label_set_text(name_label, name);
    gtk_label_set_text(cost_label, cost);
}

static void update_difference(MvViewer *self)
{
    const MvDifference *difference = mv_session_difference(self->session);
    bool may_tell = !mv_session_hides_future(self->session);

    gtk_widget_set_visible(self->main_heading, difference != NULL);
    gtk_widget_set_visible(self->beside_column, difference != NULL);
    gtk_widget_set_visible(self->difference_bar, difference != NULL && may_tell &&
                                                     !self->layout.presents &&
                                                     shown_overview(self) == NULL);
    mv_caption_set_narrow(self->main_caption, difference != NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self->main_canvas));
    if (difference == NULL)
        return;
    name_side(self, MV_MAIN, self->main_name, self->main_cost);
    name_side(self, MV_BESIDE, self->beside_name, self->beside_cost);

    g_autofree char *description =
        mv_describe_difference(difference, mv_session_playback(self->session)->trace,
                               mv_session_document(self->session, MV_BESIDE)->playback->trace);
    gtk_label_set_text(self->difference_label, description);
    gtk_widget_set_sensitive(self->difference_button, difference->step > 0);
}

static void on_go_to_difference(MvViewer *self)
{
    mv_session_set_step(self->session, mv_session_difference(self->session)->step);
}

/* A screen reader speaks the description of the widget that has the focus. */
static void set_spoken(void *picture, const char *text)
{
    gtk_accessible_update_property(picture, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

/* What the user has picked is told in place of the step's idea. */
static const char *picked_text(MvViewer *self)
{
    return mv_selection_is_pick(self->selection) ? mv_selection_text(self->selection) : NULL;
}

/* Only the main picture takes the focus, so it speaks for both sides. */
static char *speak_step(MvViewer *self)
{
    const char *selected = picked_text(self);
    g_autofree char *first = mv_step_words_spoken(&self->words[MV_MAIN]);

    if (selected != NULL)
        return g_strjoin(". ", self->words[MV_MAIN].heading, selected, NULL);
    if (self->words[MV_BESIDE].heading == NULL)
        return g_steal_pointer(&first);

    g_autofree char *second = mv_step_words_spoken(&self->words[MV_BESIDE]);
    return g_strdup_printf("%s: %s %s: %s", gtk_label_get_text(self->main_name), first,
                           gtk_label_get_text(self->beside_name), second);
}

static void update_place_caption(MvViewer *self)
{
    g_autofree char *place =
        mv_narrate_place(shown_overview(self), mv_session_place(self->session));

    mv_caption_set_text(self->place_caption, "", place, "");
    set_spoken(self->overview, place);
}

static void update_caption(MvViewer *self)
{
    const MvStepWords *words = &self->words[MV_MAIN];
    const MvStepWords *beside = &self->words[MV_BESIDE];
    const char *selected = self->layout.stands_alone ? picked_text(self) : NULL;

    if (shown_overview(self) != NULL)
        update_place_caption(self);
    if (words->heading == NULL)
        return;
    mv_caption_set_text(self->main_caption, words->heading,
                        selected != NULL ? selected : words->idea, words->cost);
    if (beside->heading != NULL)
        mv_caption_set_text(self->beside_caption, beside->heading, beside->idea, beside->cost);

    g_autofree char *spoken = speak_step(self);
    set_spoken(self->main_canvas, spoken);
}

static void update_step(MvViewer *self)
{
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++) {
        mv_step_words_clear(&self->words[column]);
        if (mv_session_side(self->session, column) != NULL)
            self->words[column] = mv_step_words(self->session, column, self->layout.stands_alone);
    }
    update_caption(self);
}

/* The button names where it leads. */
static void update_back_button(MvViewer *self)
{
    const MvOverview *overview = shown_overview(self);
    MvRunPlace place = mv_session_place(self->session);
    g_autofree char *name = overview != NULL
                                ? mv_name_place(overview, mv_outer_place(overview, place))
                                : g_strdup(_("Overview"));
    g_autofree char *spoken = g_strdup_printf(_("Back to: %s"), name);

    gtk_widget_set_visible(self->back_button, overview != NULL
                                                  ? place.kind != MV_AT_RUN
                                                  : mv_session_overview(self->session) != NULL);
    gtk_label_set_text(self->back_label, name);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->back_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   spoken, -1);
}

static void on_place_changed(MvViewer *self)
{
    update_back_button(self);
    update_caption(self);
}

static void update_parts(MvViewer *self)
{
    bool shows_steps = shown_overview(self) == NULL;

    gtk_widget_set_visible(GTK_WIDGET(self->overview), !shows_steps);
    gtk_widget_set_visible(self->columns, shows_steps);
    gtk_widget_set_visible(GTK_WIDGET(self->main_caption), self->layout.has_caption);
    gtk_widget_set_visible(GTK_WIDGET(self->beside_caption), self->layout.has_caption);
    gtk_widget_set_visible(GTK_WIDGET(self->place_caption),
                           !shows_steps && self->layout.stands_alone && self->layout.has_caption);
    gtk_widget_set_visible(GTK_WIDGET(self->legend), shows_steps && self->layout.stands_alone);
}

static void on_traces_changed(MvViewer *self)
{
    update_parts(self);
    if (mv_session_playback(self->session) == NULL)
        return;
    update_back_button(self);
    update_canvases(self);
    update_heading(self);
    update_difference(self);
    update_step(self);
}

void mv_viewer_set_layout(MvViewer *self, MvViewerLayout layout)
{
    double scale = layout.presents ? PRESENTING_SCALE : 1;

    if (memcmp(&layout, &self->layout, sizeof layout) == 0)
        return;
    self->layout = layout;
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        mv_canvas_magnify(mv_viewer_canvas(self, column), scale);
    mv_overview_canvas_magnify(self->overview, scale);
    on_traces_changed(self);
}

void mv_viewer_ask_for_rank(MvViewer *self)
{
    gtk_widget_set_visible(self->rank_bar, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->rank_entry));
}

static void on_rank_typed(MvViewer *self)
{
    g_autoptr(GError) error = NULL;
    int64_t rank = 0;
    bool exists =
        mv_parse_whole(_("The rank"), gtk_editable_get_text(GTK_EDITABLE(self->rank_entry)), 0,
                       mv_session_playback(self->session)->trace->n_ranks - 1, &rank, &error);

    mv_session_set_problem(self->session, exists ? NULL : error->message);
    if (!exists)
        return;
    mv_viewer_focus_picture(self);
    if (shown_overview(self) != NULL) {
        mv_session_set_place(
            self->session,
            mv_place_on_rank(shown_overview(self), mv_session_place(self->session), (int)rank));
        return;
    }
    mv_selection_pick(self->selection, mv_pick_rank((int)rank));
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        mv_canvas_reveal(mv_viewer_canvas(self, column), (int)rank);
}

void mv_viewer_set_session(MvViewer *self, MvSession *session, MvSelection *selection)
{
    self->session = session;
    self->selection = selection;
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        mv_canvas_set_session(mv_viewer_canvas(self, column), session, selection, column);
    mv_overview_canvas_set_session(self->overview, session);
    g_signal_connect_object(session, "notify::document", G_CALLBACK(on_traces_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::compared", G_CALLBACK(on_traces_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::shows-overview", G_CALLBACK(on_traces_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::hides-future", G_CALLBACK(on_traces_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::place", G_CALLBACK(on_place_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::view", G_CALLBACK(update_canvases), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::step", G_CALLBACK(update_step), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(selection, "changed", G_CALLBACK(update_caption), self,
                            G_CONNECT_SWAPPED);
}

static void mv_viewer_finalize(GObject *object)
{
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        mv_step_words_clear(&MV_VIEWER(object)->words[column]);
    G_OBJECT_CLASS(mv_viewer_parent_class)->finalize(object);
}

static void mv_viewer_class_init(MvViewerClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = mv_viewer_finalize;
    g_type_ensure(MV_TYPE_CANVAS);
    g_type_ensure(MV_TYPE_CAPTION);
    g_type_ensure(MV_TYPE_LEGEND);
    g_type_ensure(MV_TYPE_OVERVIEW_CANVAS);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/org/mpiviz/MPIViz/canvas/viewer.ui");
#define BIND(child) gtk_widget_class_bind_template_child(widget_class, MvViewer, child)
    BIND(back_button);
    BIND(back_label);
    BIND(title);
    BIND(source_badge);
    BIND(rank_bar);
    BIND(rank_entry);
    BIND(overview);
    BIND(columns);
    BIND(main_heading);
    BIND(main_name);
    BIND(main_cost);
    BIND(main_caption);
    BIND(main_canvas);
    BIND(beside_column);
    BIND(beside_name);
    BIND(beside_cost);
    BIND(beside_caption);
    BIND(beside_canvas);
    BIND(difference_bar);
    BIND(difference_label);
    BIND(difference_button);
    BIND(place_caption);
    BIND(legend);
    gtk_widget_class_bind_template_callback(widget_class, on_rank_typed);
    gtk_widget_class_bind_template_callback(widget_class, on_go_to_difference);
}

static void close_rank_bar_on_focus(MvViewer *self, GtkWidget *picture)
{
    GtkEventController *focus = gtk_event_controller_focus_new();

    g_signal_connect_swapped(focus, "enter", G_CALLBACK(gtk_widget_hide), self->rank_bar);
    gtk_widget_add_controller(picture, focus);
}

static void mv_viewer_init(MvViewer *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    mv_caption_set_narrow(self->beside_caption, true);
    close_rank_bar_on_focus(self, GTK_WIDGET(self->main_canvas));
    close_rank_bar_on_focus(self, GTK_WIDGET(self->overview));
}
