#include "viz/window/state/session.h"

enum { PLAY_INTERVAL_MS = 1900 };

typedef enum {
    PROP_DOCUMENT = 1,
    PROP_PATH,
    PROP_COMPARED,
    PROP_COMPARED_NAME,
    PROP_VIEW,
    PROP_LABELS,
    PROP_HIDES_FUTURE,
    PROP_SHOWS_OVERVIEW,
    PROP_PLACE,
    PROP_STEP,
    PROP_END,
    PROP_PLAYING,
    PROP_SPEED,
    PROP_LOADING,
    PROP_RUNNING,
    PROP_EXPORTING,
    PROP_PROGRESS,
    PROP_OUTDATED,
    PROP_PROBLEM,
    N_PROPERTIES
} Property;

static GParamSpec *properties[N_PROPERTIES];

struct _MvSession {
    GObject parent_instance;
    MvDocument *documents[MV_N_COLUMNS];
    char *path;
    char *compared_name;
    MvViewKind view;
    MvViewKind usual_view;
    MvLabels labels;
    bool hides_future;
    bool shows_overview;
    MvRunPlace place;
    int step;
    int end;
    guint play_timer; /* 0 unless it is playing */
    double speed;
    bool is_loading;
    bool is_running;
    bool is_exporting;
    double progress;
    bool is_outdated;
    char *problem;
};

G_DEFINE_FINAL_TYPE(MvSession, mv_session, G_TYPE_OBJECT)

static void notify(MvSession *self, Property property)
{
    g_object_notify_by_pspec(G_OBJECT(self), properties[property]);
}

static void set_flag(MvSession *self, Property property, bool *field, bool value)
{
    if (*field == value)
        return;
    *field = value;
    notify(self, property);
}

static void set_number(MvSession *self, Property property, int *field, int value)
{
    if (*field == value)
        return;
    *field = value;
    notify(self, property);
}

static void set_text(MvSession *self, Property property, char **field, const char *value)
{
    if (g_strcmp0(*field, value) == 0)
        return;

    char *copy = g_strdup(value); /* The value may point into the old text. */
    g_free(*field);
    *field = copy;
    notify(self, property);
}

const char *mv_session_path(MvSession *self)
{
    return self->path;
}

void mv_session_set_path(MvSession *self, const char *path)
{
    set_text(self, PROP_PATH, &self->path, path);
}

const char *mv_session_compared_name(MvSession *self)
{
    return self->compared_name;
}

void mv_session_set_compared_name(MvSession *self, const char *name)
{
    set_text(self, PROP_COMPARED_NAME, &self->compared_name, name);
}

const char *mv_session_problem(MvSession *self)
{
    return self->problem;
}

void mv_session_set_problem(MvSession *self, const char *problem)
{
    set_text(self, PROP_PROBLEM, &self->problem, problem);
}

bool mv_session_is_loading(MvSession *self)
{
    return self->is_loading;
}

void mv_session_set_loading(MvSession *self, bool loading)
{
    set_flag(self, PROP_LOADING, &self->is_loading, loading);
}

bool mv_session_is_running(MvSession *self)
{
    return self->is_running;
}

void mv_session_set_running(MvSession *self, bool running)
{
    set_flag(self, PROP_RUNNING, &self->is_running, running);
}

bool mv_session_is_exporting(MvSession *self)
{
    return self->is_exporting;
}

void mv_session_set_exporting(MvSession *self, bool exporting)
{
    set_flag(self, PROP_EXPORTING, &self->is_exporting, exporting);
}

void mv_session_set_outdated(MvSession *self, bool outdated)
{
    set_flag(self, PROP_OUTDATED, &self->is_outdated, outdated);
}

double mv_session_progress(MvSession *self)
{
    return self->progress;
}

void mv_session_set_progress(MvSession *self, double progress)
{
    if (self->progress == progress)
        return;
    self->progress = progress;
    notify(self, PROP_PROGRESS);
}

MvDocument *mv_session_document(MvSession *self, MvColumn column)
{
    return self->documents[column];
}

const MvPlayback *mv_session_side(MvSession *self, MvColumn column)
{
    return self->documents[column] != NULL ? self->documents[column]->playback : NULL;
}

const MvPlayback *mv_session_playback(MvSession *self)
{
    return mv_session_side(self, MV_MAIN);
}

const MvDifference *mv_session_difference(MvSession *self)
{
    return self->documents[MV_BESIDE] != NULL ? self->documents[MV_BESIDE]->difference : NULL;
}

GArray *mv_session_call_groups(MvSession *self)
{
    return self->documents[MV_MAIN] != NULL ? self->documents[MV_MAIN]->call_groups : NULL;
}

bool mv_session_can_run(MvSession *self)
{
    const MvPlayback *playback = mv_session_playback(self);

    return playback != NULL && !self->is_running && !self->is_loading && !self->is_outdated &&
           playback->trace->scenario != NULL;
}

MvViewKind mv_session_view(MvSession *self)
{
    return self->view;
}

void mv_session_set_view(MvSession *self, MvViewKind view)
{
    const MvPlayback *playback = mv_session_playback(self);
    if (playback == NULL)
        return;

    if (view == MV_VIEW_USUAL || !mv_view_applies(view, playback->trace))
        view = self->usual_view;
    if (self->view == view)
        return;
    self->view = view;
    notify(self, PROP_VIEW);
}

/* The user's view stays while it applies, with one exception. If the new trace is usually arranged
 * in another way, for example as a ring after a tree, then its own arrangement wins. */
static void choose_view(MvSession *self, const MvTrace *trace)
{
    MvViewKind usual = mv_usual_view(trace);
    bool rearranges = usual != self->usual_view && mv_view_is_arrangement(self->view);

    self->usual_view = usual;
    mv_session_set_view(self, rearranges ? usual : self->view);
}

MvLabels mv_session_labels(MvSession *self)
{
    return self->labels;
}

void mv_session_set_labels(MvSession *self, MvLabels labels)
{
    if (self->labels == labels)
        return;
    self->labels = labels;
    notify(self, PROP_LABELS);
}

bool mv_session_hides_future(MvSession *self)
{
    return self->hides_future;
}

void mv_session_hide_future(MvSession *self, bool hidden)
{
    set_flag(self, PROP_HIDES_FUTURE, &self->hides_future, hidden);
}

MvOverview *mv_session_overview(MvSession *self)
{
    return self->documents[MV_MAIN] != NULL ? self->documents[MV_MAIN]->overview : NULL;
}

bool mv_session_shows_overview(MvSession *self)
{
    return self->shows_overview;
}

void mv_session_show_overview(MvSession *self, bool shown)
{
    g_object_freeze_notify(G_OBJECT(self));
    set_flag(self, PROP_SHOWS_OVERVIEW, &self->shows_overview,
             shown && mv_session_overview(self) != NULL);
    if (self->shows_overview)
        mv_session_set_playing(self, false);
    g_object_thaw_notify(G_OBJECT(self));
}

MvRunPlace mv_session_place(MvSession *self)
{
    return self->place;
}

void mv_session_set_place(MvSession *self, MvRunPlace place)
{
    g_return_if_fail(place.kind == MV_AT_RUN || mv_session_overview(self) != NULL);

    if (mv_places_are_equal(self->place, place))
        return;
    self->place = place;
    notify(self, PROP_PLACE);
}

static int own_end(MvSession *self, MvColumn column)
{
    return self->documents[column] != NULL ? mv_playback_end(self->documents[column]->playback) : 0;
}

int mv_session_step(MvSession *self)
{
    return self->step;
}

int mv_session_own_step(MvSession *self, MvColumn column)
{
    return MIN(self->step, own_end(self, column));
}

int mv_session_end(MvSession *self)
{
    return self->end;
}

bool mv_session_is_playing(MvSession *self)
{
    return self->play_timer != 0;
}

static gboolean play_next_step(void *data);

static void set_timer(MvSession *self, bool playing)
{
    g_clear_handle_id(&self->play_timer, g_source_remove);
    if (playing)
        self->play_timer =
            g_timeout_add((guint)(PLAY_INTERVAL_MS / self->speed), play_next_step, self);
}

static void move(MvSession *self, int step, bool playing)
{
    g_object_freeze_notify(G_OBJECT(self));
    set_number(self, PROP_STEP, &self->step, CLAMP(step, 0, self->end));
    if (playing != mv_session_is_playing(self)) {
        set_timer(self, playing);
        notify(self, PROP_PLAYING);
    }
    g_object_thaw_notify(G_OBJECT(self));
}

static gboolean play_next_step(void *data)
{
    MvSession *self = data;

    move(self, self->step + 1, self->step + 1 < self->end);
    return G_SOURCE_CONTINUE; /* At the end, `move` has removed the timer. */
}

void mv_session_set_step(MvSession *self, int step)
{
    move(self, step, false);
}

void mv_session_set_playing(MvSession *self, bool playing)
{
    if (playing == mv_session_is_playing(self))
        return;
    if (!playing) {
        move(self, self->step, false);
        return;
    }
    if (self->step == self->end)
        move(self, 0, false);
    play_next_step(self);
}

double mv_session_speed(MvSession *self)
{
    return self->speed;
}

void mv_session_set_speed(MvSession *self, double speed)
{
    g_return_if_fail(speed > 0);

    if (self->speed == speed)
        return;
    self->speed = speed;
    set_timer(self, mv_session_is_playing(self));
    notify(self, PROP_SPEED);
}

void mv_session_set_document(MvSession *self, MvDocument *document)
{
    g_return_if_fail(document != NULL);

    bool is_same_program = document->overview == mv_session_overview(self);
    if (!mv_set_document(&self->documents[MV_MAIN], document))
        return;
    g_object_freeze_notify(G_OBJECT(self));
    notify(self, PROP_DOCUMENT);
    mv_session_show_overview(self, document->opens_on_overview);
    if (!is_same_program)
        mv_session_set_place(self, (MvRunPlace){});
    if (mv_set_document(&self->documents[MV_BESIDE], NULL))
        notify(self, PROP_COMPARED);
    set_number(self, PROP_END, &self->end, own_end(self, MV_MAIN));
    mv_session_set_step(self, 0);
    mv_session_set_path(self, document->path);
    mv_session_set_outdated(self, false);
    choose_view(self, document->playback->trace);
    g_object_thaw_notify(G_OBJECT(self));
}

void mv_session_set_compared(MvSession *self, MvDocument *compared)
{
    g_return_if_fail(compared == NULL || self->documents[MV_MAIN] != NULL);

    bool was_at_end = self->step == self->end;
    if (!mv_set_document(&self->documents[MV_BESIDE], compared))
        return;
    g_object_freeze_notify(G_OBJECT(self));
    notify(self, PROP_COMPARED);
    set_number(self, PROP_END, &self->end, MAX(own_end(self, MV_MAIN), own_end(self, MV_BESIDE)));
    if (compared != NULL)
        mv_session_show_overview(self, false);
    mv_session_set_step(self, was_at_end ? self->end : self->step);
    g_object_thaw_notify(G_OBJECT(self));
}

static void mv_session_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    MvSession *self = MV_SESSION(object);

    switch (id) {
    case PROP_DOCUMENT:
        g_value_set_boxed(value, self->documents[MV_MAIN]);
        break;
    case PROP_PATH:
        g_value_set_string(value, self->path);
        break;
    case PROP_COMPARED:
        g_value_set_boxed(value, self->documents[MV_BESIDE]);
        break;
    case PROP_COMPARED_NAME:
        g_value_set_string(value, self->compared_name);
        break;
    case PROP_VIEW:
        g_value_set_int(value, self->view);
        break;
    case PROP_LABELS:
        g_value_set_int(value, (int)self->labels);
        break;
    case PROP_HIDES_FUTURE:
        g_value_set_boolean(value, self->hides_future);
        break;
    case PROP_SHOWS_OVERVIEW:
        g_value_set_boolean(value, self->shows_overview);
        break;
    case PROP_PLACE:
        g_value_set_pointer(value, &self->place);
        break;
    case PROP_STEP:
        g_value_set_int(value, self->step);
        break;
    case PROP_END:
        g_value_set_int(value, self->end);
        break;
    case PROP_PLAYING:
        g_value_set_boolean(value, mv_session_is_playing(self));
        break;
    case PROP_SPEED:
        g_value_set_double(value, self->speed);
        break;
    case PROP_LOADING:
        g_value_set_boolean(value, self->is_loading);
        break;
    case PROP_RUNNING:
        g_value_set_boolean(value, self->is_running);
        break;
    case PROP_EXPORTING:
        g_value_set_boolean(value, self->is_exporting);
        break;
    case PROP_PROGRESS:
        g_value_set_double(value, self->progress);
        break;
    case PROP_OUTDATED:
        g_value_set_boolean(value, self->is_outdated);
        break;
    case PROP_PROBLEM:
        g_value_set_string(value, self->problem);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void mv_session_set_property(GObject *object, guint id, const GValue *value,
                                    GParamSpec *spec)
{
    MvSession *self = MV_SESSION(object);

    switch (id) {
    case PROP_DOCUMENT:
        mv_session_set_document(self, g_value_get_boxed(value));
        break;
    case PROP_PATH:
        mv_session_set_path(self, g_value_get_string(value));
        break;
    case PROP_COMPARED:
        mv_session_set_compared(self, g_value_get_boxed(value));
        break;
    case PROP_COMPARED_NAME:
        mv_session_set_compared_name(self, g_value_get_string(value));
        break;
    case PROP_VIEW:
        mv_session_set_view(self, g_value_get_int(value));
        break;
    case PROP_LABELS:
        mv_session_set_labels(self, (MvLabels)g_value_get_int(value));
        break;
    case PROP_HIDES_FUTURE:
        mv_session_hide_future(self, g_value_get_boolean(value));
        break;
    case PROP_SHOWS_OVERVIEW:
        mv_session_show_overview(self, g_value_get_boolean(value));
        break;
    case PROP_STEP:
        mv_session_set_step(self, g_value_get_int(value));
        break;
    case PROP_PLAYING:
        mv_session_set_playing(self, g_value_get_boolean(value));
        break;
    case PROP_SPEED:
        mv_session_set_speed(self, g_value_get_double(value));
        break;
    case PROP_LOADING:
        mv_session_set_loading(self, g_value_get_boolean(value));
        break;
    case PROP_RUNNING:
        mv_session_set_running(self, g_value_get_boolean(value));
        break;
    case PROP_EXPORTING:
        mv_session_set_exporting(self, g_value_get_boolean(value));
        break;
    case PROP_PROGRESS:
        mv_session_set_progress(self, g_value_get_double(value));
        break;
    case PROP_OUTDATED:
        mv_session_set_outdated(self, g_value_get_boolean(value));
        break;
    case PROP_PROBLEM:
        mv_session_set_problem(self, g_value_get_string(value));
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void mv_session_finalize(GObject *object)
{
    MvSession *self = MV_SESSION(object);

    set_timer(self, false);
    for (MvColumn column = 0; column < MV_N_COLUMNS; column++)
        mv_document_unref(self->documents[column]);
    g_free(self->path);
    g_free(self->compared_name);
    g_free(self->problem);
    G_OBJECT_CLASS(mv_session_parent_class)->finalize(object);
}

static void mv_session_class_init(MvSessionClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    /* Without EXPLICIT_NOTIFY, g_object_set would notify even when nothing changes. */
    GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;

    object_class->get_property = mv_session_get_property;
    object_class->set_property = mv_session_set_property;
    object_class->finalize = mv_session_finalize;
    properties[PROP_DOCUMENT] = g_param_spec_boxed("document", NULL, NULL, MV_TYPE_DOCUMENT, flags);
    properties[PROP_PATH] = g_param_spec_string("path", NULL, NULL, NULL, flags);
    properties[PROP_COMPARED] = g_param_spec_boxed("compared", NULL, NULL, MV_TYPE_DOCUMENT, flags);
    properties[PROP_COMPARED_NAME] = g_param_spec_string("compared-name", NULL, NULL, NULL, flags);
    properties[PROP_VIEW] =
        g_param_spec_int("view", NULL, NULL, MV_VIEW_USUAL, MV_N_VIEWS - 1, MV_VIEW_TREE, flags);
    properties[PROP_LABELS] = g_param_spec_int("labels", NULL, NULL, MV_LABELS_USUAL,
                                               MV_LABELS_NUMBERS, MV_LABELS_USUAL, flags);
    properties[PROP_HIDES_FUTURE] = g_param_spec_boolean("hides-future", NULL, NULL, FALSE, flags);
    properties[PROP_SHOWS_OVERVIEW] =
        g_param_spec_boolean("shows-overview", NULL, NULL, FALSE, flags);
    properties[PROP_PLACE] =
        g_param_spec_pointer("place", NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    properties[PROP_STEP] = g_param_spec_int("step", NULL, NULL, 0, G_MAXINT, 0, flags);
    properties[PROP_END] = g_param_spec_int("end", NULL, NULL, 0, G_MAXINT, 0,
                                            G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    properties[PROP_PLAYING] = g_param_spec_boolean("playing", NULL, NULL, FALSE, flags);
    properties[PROP_SPEED] =
        g_param_spec_double("speed", NULL, NULL, G_MINDOUBLE, G_MAXDOUBLE, 1, flags);
    properties[PROP_LOADING] = g_param_spec_boolean("loading", NULL, NULL, FALSE, flags);
    properties[PROP_RUNNING] = g_param_spec_boolean("running", NULL, NULL, FALSE, flags);
    properties[PROP_EXPORTING] = g_param_spec_boolean("exporting", NULL, NULL, FALSE, flags);
    properties[PROP_PROGRESS] =
        g_param_spec_double("progress", NULL, NULL, MV_NO_PROGRESS, 1, MV_NO_PROGRESS, flags);
    properties[PROP_OUTDATED] = g_param_spec_boolean("outdated", NULL, NULL, FALSE, flags);
    properties[PROP_PROBLEM] = g_param_spec_string("problem", NULL, NULL, NULL, flags);
    g_object_class_install_properties(object_class, N_PROPERTIES, properties);
}

static void mv_session_init(MvSession *self)
{
    self->view = self->usual_view = MV_VIEW_TREE;
    self->speed = 1;
    self->progress = MV_NO_PROGRESS;
}

MvSession *mv_session_new(void)
{
    return g_object_new(MV_TYPE_SESSION, NULL);
}
