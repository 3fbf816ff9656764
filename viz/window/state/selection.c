#include "viz/window/state/selection.h"

#include "analysis/text/narrate.h"
#include "traces/playback/contents.h"
#include "viz/teaching/describe-message.h"
#include "viz/teaching/lineage.h"

enum { MAX_VALUES = 256 };

static guint changed_signal;

struct _MvSelection {
    GObject parent_instance;
    MvSession *session;
    MvDocument *document; /* that the fields below are about */
    MvPick pick;
    char *text;
    GArray *marks;
    bool is_predicting;
    GArray *guesses;
};

G_DEFINE_FINAL_TYPE(MvSelection, mv_selection, G_TYPE_OBJECT)

void mv_selection_changed(MvSelection *self)
{
    g_signal_emit(self, changed_signal, 0);
}

/* Every public function starts with this. Another handler of the session may call one before this
 * object has heard of a new document, and must not get a rank or a message of the old one. */
static void forget_old_document(MvSelection *self)
{
    if (!mv_set_document(&self->document, mv_session_document(self->session, MV_MAIN)))
        return;
    self->pick = MV_NO_PICK;
    g_clear_pointer(&self->marks, g_array_unref);
    g_clear_pointer(&self->text, g_free);
    g_array_set_size(self->guesses, 0);
}

static MvMoment now(MvSelection *self)
{
    return (MvMoment){mv_session_own_step(self->session, MV_MAIN), MV_PHASE_DONE};
}

/* Takes over the text. */
static void set(MvSelection *self, MvPick pick, GArray *marks, char *text)
{
    g_clear_pointer(&self->marks, g_array_unref);
    g_free(self->text);
    self->pick = pick;
    self->marks = marks != NULL ? g_array_ref(marks) : NULL;
    self->text = text;
    mv_selection_changed(self);
}

static void set_lineage(MvSelection *self, MvPick pick, MvLineage *lineage)
{
    set(self, pick, lineage->messages, g_steal_pointer(&lineage->text));
    mv_lineage_free(lineage);
}

static void select_rank(MvSelection *self, int rank)
{
    const MvPlayback *playback = mv_session_playback(self->session);

    set(self, mv_pick_rank(rank), NULL,
        rank >= 0 ? mv_narrate_rank(playback, rank, now(self),
                                    mv_playback_state(playback, rank, now(self)),
                                    mv_session_labels(self->session))
                  : NULL);
}

static void guess(MvSelection *self, int rank)
{
    int sender = self->pick.rank;

    for (guint i = self->guesses->len; rank >= 0 && i-- > 0;) {
        MvGuess *old = &g_array_index(self->guesses, MvGuess, i);

        if (old->verdict == MV_GUESS_MISSED)
            g_array_remove_index(self->guesses, i);
        else
            old->verdict = MV_GUESS_OPEN;
    }
    if (sender >= 0 && rank >= 0 && rank != sender)
        mv_toggle_guess(self->guesses, sender, rank);
    select_rank(self, sender < 0 ? rank : -1);
}

void mv_selection_pick(MvSelection *self, MvPick pick)
{
    forget_old_document(self);

    const MvPlayback *playback = mv_session_playback(self->session);

    if (self->is_predicting) {
        guess(self, pick.rank);
    } else if (pick.is_value) {
        set_lineage(self, pick, mv_trace_value(playback, pick.value));
    } else if (pick.message >= 0) {
        g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(uint32_t));

        g_array_append_vals(marks, &(uint32_t){(uint32_t)pick.message}, 1);
        set(self, pick, marks, mv_describe_message(playback, (uint32_t)pick.message));
    } else {
        select_rank(self, pick.rank);
    }
}

void mv_selection_mark(MvSelection *self, GArray *messages, const char *text)
{
    forget_old_document(self);
    set(self, MV_NO_PICK, messages, g_strdup(text));
}

void mv_selection_next_rank(MvSelection *self, int by)
{
    forget_old_document(self);

    int n_ranks = mv_session_playback(self->session)->trace->n_ranks;

    select_rank(self, self->pick.rank < 0 ? 0 : (self->pick.rank + by + n_ranks) % n_ranks);
}

void mv_selection_next_value(MvSelection *self)
{
    forget_old_document(self);

    const MvPlayback *playback = mv_session_playback(self->session);
    int rank = self->pick.rank >= 0 ? self->pick.rank : MAX(playback->trace->root, 0);
    g_autoptr(GArray) locations = mv_playback_locations(playback, rank, now(self), MAX_VALUES);
    guint next = 0;

    for (guint i = 0; self->pick.is_value && i + 1 < locations->len; i++)
        if (mv_same_location(g_array_index(locations, MvLocation, i), self->pick.value))
            next = i + 1;
    if (!mv_trace_has_buffers(playback->trace))
        set_lineage(self, mv_pick_rank(rank), mv_trace_causes(playback, rank, now(self)));
    else if (locations->len > 0)
        set_lineage(self, mv_pick_value(g_array_index(locations, MvLocation, next)),
                    mv_trace_value(playback, g_array_index(locations, MvLocation, next)));
    else
        select_rank(self, rank);
}

void mv_selection_next_message(MvSelection *self)
{
    forget_old_document(self);

    const MvTrace *trace = mv_session_playback(self->session)->trace;
    int step = MIN(now(self).step, trace->last_step);
    int64_t first = trace->first_message[step];
    int64_t end = trace->first_message[step + 1];
    int64_t next = self->pick.message + 1;

    if (first < end && !self->is_predicting)
        mv_selection_pick(self,
                          mv_pick_message((uint32_t)(next > first && next < end ? next : first)));
}

int mv_selection_rank(MvSelection *self)
{
    forget_old_document(self);
    return self->pick.rank;
}

const char *mv_selection_text(MvSelection *self)
{
    forget_old_document(self);
    return self->text;
}

bool mv_selection_is_pick(MvSelection *self)
{
    forget_old_document(self);
    return self->pick.rank >= 0 || self->pick.message >= 0;
}

/* Marks that belong to nothing picked, such as the critical path's, would pass for a step's own
 * messages. */
static bool shows_marks(MvSelection *self)
{
    return self->marks != NULL &&
           (mv_selection_is_pick(self) || now(self).step == 0 ||
            now(self).step > mv_session_playback(self->session)->trace->last_step);
}

void mv_selection_fill_frame(MvSelection *self, MvFrame *frame)
{
    forget_old_document(self);
    frame->selected = self->pick.rank;
    frame->value = self->pick.is_value ? &self->pick.value : NULL;
    frame->marks = shows_marks(self) ? self->marks : NULL;
    frame->guesses = self->guesses;
}

void mv_selection_set_predicting(MvSelection *self, bool predicting)
{
    forget_old_document(self);
    self->is_predicting = predicting;
    g_array_set_size(self->guesses, 0);
    select_rank(self, -1);
}

GArray *mv_selection_guesses(MvSelection *self)
{
    forget_old_document(self);
    return self->guesses;
}

static void on_document_changed(MvSelection *self)
{
    forget_old_document(self);
    mv_selection_changed(self);
}

/* What is highlighted stays so, to be followed through the steps. */
static void on_step_changed(MvSelection *self)
{
    forget_old_document(self);
    g_array_set_size(self->guesses, 0);
    if (self->marks == NULL)
        select_rank(self, self->pick.rank);
    else
        mv_selection_changed(self);
}

static void on_labels_changed(MvSelection *self)
{
    forget_old_document(self);
    if (self->marks == NULL && self->pick.rank >= 0)
        select_rank(self, self->pick.rank);
}

static void mv_selection_finalize(GObject *object)
{
    MvSelection *self = MV_SELECTION(object);

    g_clear_pointer(&self->marks, g_array_unref);
    g_array_unref(self->guesses);
    mv_document_unref(self->document);
    g_object_unref(self->session);
    g_free(self->text);
    G_OBJECT_CLASS(mv_selection_parent_class)->finalize(object);
}

static void mv_selection_class_init(MvSelectionClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = mv_selection_finalize;
    changed_signal = g_signal_new("changed", MV_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void mv_selection_init(MvSelection *self)
{
    self->pick = MV_NO_PICK;
    self->guesses = g_array_new(FALSE, FALSE, sizeof(MvGuess));
}

MvSelection *mv_selection_new(MvSession *session)
{
    MvSelection *self = g_object_new(MV_TYPE_SELECTION, NULL);

    self->session = g_object_ref(session);
    g_signal_connect_object(session, "notify::document", G_CALLBACK(on_document_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::step", G_CALLBACK(on_step_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "notify::labels", G_CALLBACK(on_labels_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}
