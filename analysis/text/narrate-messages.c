/* A step's messages, one by one. */
#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "base/text.h"
#include "traces/playback/contents.h"
#include "traces/playback/step-traffic.h"

enum { MAX_TOLD_MESSAGES = 16, MESSAGES_TOLD_OF_MANY = 3, MAX_TOLD_VALUES = 8 };

/* When a rank's earlier sends had all completed, or NaN if this is not its first signal after them.
 */
static double barrier_entry(const MvPlayback *playback, const MvMessage *signal)
{
    const MvTrace *trace = playback->trace;
    uint32_t now = mv_playback_next_action(playback, signal->from,
                                           (MvMoment){(int)signal->step, MV_PHASE_IN_FLIGHT});
    double entered = (double)NAN;

    for (; now > playback->first_action[signal->from]; now--) {
        MvAction action = playback->actions[now - 1];

        if (action.kind != MV_ACTION_WORK &&
            mv_trace_message(trace, action.index).role == MV_ROLE_SIGNAL)
            return (double)NAN;
        if (action.kind == MV_ACTION_SEND)
            entered = fmax(entered, mv_trace_message(trace, action.index).released);
    }
    return entered;
}

static void append_signal(GString *text, const MvPlayback *playback, const MvMessage *message)
{
    double entered = barrier_entry(playback, message);
    g_autofree char *time = mv_describe_time(playback->trace, entered);

    if (isnan(entered))
        mv_append_sentence(text, _("Rank %d signals rank %d."), message->from, message->to);
    else
        mv_append_sentence(text, _("Rank %d enters the barrier at time %s, and signals rank %d."),
                           message->from, time, message->to);
}

static void append_crowding(GString *text, const MvTrace *trace, int step)
{
    int congestion = mv_step_congestion(trace, step);
    int owner = mv_trace_message(trace, trace->first_message[step]).from;
    g_autoptr(GArray) queue = mv_step_queue(trace, step, owner);

    if (congestion > 1)
        mv_append_sentence(text, _("Up to %d messages share a link, which slows them."),
                           congestion);
    if (queue->len > 1) {
        g_autofree char *first = mv_describe_time(
            trace, mv_trace_message(trace, g_array_index(queue, uint32_t, 0)).received);
        g_autofree char *last = mv_describe_time(
            trace,
            mv_trace_message(trace, g_array_index(queue, uint32_t, queue->len - 1)).received);

        mv_append_sentence(
            text, _("%u reads queue at rank %d: the first ends at time %s, and the last at %s."),
            queue->len, owner, first, last);
    }
}

static char *list_names(const MvCells *cells, const MvCell *list, int n)
{
    g_autofree char *names = mv_cells_text(cells, list, MIN(n, MAX_TOLD_VALUES), MV_LABELS_NAMES);

    return g_strconcat(names, n > MAX_TOLD_VALUES ? ", …" : NULL, NULL);
}

static char *name_payload(const MvCells *cells, size_t index)
{
    MvCell carried[MV_MAX_CELLS];

    return list_names(cells, carried, mv_cells_of_message(cells, index, carried));
}

/* What the receiver has made of a message's pieces by the end of the step. */
static char *name_results(const MvCells *cells, size_t index)
{
    MvMessage message = mv_trace_message(cells->playback->trace, index);
    MvCell carried[MV_MAX_CELLS];
    MvCell held[MV_MAX_CELLS];
    int n_carried = mv_cells_of_message(cells, index, carried);
    int n = 0;

    mv_cells_of_rank(cells, message.to, (int)message.step, held);
    for (int i = 0; i < mv_n_cells(cells); i++)
        for (int k = 0; k < n_carried && held[i].is_new && !held[i].is_spent; k++)
            if (carried[k].holding->piece == held[i].holding->piece) {
                held[n++] = held[i];
                break;
            }
    return list_names(cells, held, n);
}

static void append_combination(GString *text, const MvPlayback *playback, size_t index,
                               bool has_names)
{
    MvMessage message = mv_trace_message(playback->trace, index);
    g_autofree char *result = NULL;
    g_autofree char *operands = mv_playback_use_of(playback, &message, MAX_TOLD_VALUES, &result);
    g_autofree char *names =
        has_names && operands != NULL ? name_results(playback->cells, index) : NULL;

    if (names != NULL && *names != '\0')
        mv_append_sentence(text, _("Rank %d then has %s."), message.to, names);
    else if (names == NULL && operands != NULL)
        mv_append_sentence(text, _("Rank %d computes %s = %s."), message.to, operands, result);
}

static void append_message(GString *text, const MvPlayback *playback, size_t index, MvLabels labels)
{
    MvMessage message = mv_trace_message(playback->trace, index);
    g_autofree char *names = mv_settle_labels(labels, playback) == MV_LABELS_NAMES
                                 ? name_payload(playback->cells, index)
                                 : NULL;
    bool has_names = names != NULL && *names != '\0';
    g_autofree char *values =
        has_names ? g_strdup(names) : mv_playback_payload(playback, index, MAX_TOLD_VALUES);
    const char *payload = *values != '\0' ? values : _("an empty message");

    if (mv_message_has_no_sender(playback->trace, index))
        mv_append_sentence(text, _("Rank %d waits in vain for any rank."), message.to);
    else if (!mv_message_exists(&message))
        mv_append_sentence(text, _("Rank %d waits in vain for rank %d."), message.to, message.from);
    else if (!mv_message_arrived(&message))
        mv_append_sentence(text, _("Rank %d sends %s to rank %d, which is not seen to receive it."),
                           message.from, payload, message.to);
    else if (message.role == MV_ROLE_SIGNAL)
        append_signal(text, playback, &message);
    else if (message.role == MV_ROLE_PROBED)
        mv_append_sentence(
            text, _("Rank %d sends %s synchronously to rank %d, which finds it by probing."),
            message.from, payload, message.to);
    else if (message.via == MV_VIA_WRITE)
        mv_append_sentence(text, _("Rank %d writes %s into rank %d."), message.from, payload,
                           message.to);
    else if (message.via == MV_VIA_READ)
        mv_append_sentence(text, _("Rank %d reads %s from rank %d."), message.to, payload,
                           message.from);
    else
        mv_append_sentence(text, _("Rank %d sends %s to rank %d."), message.from, payload,
                           message.to);
    append_combination(text, playback, index, has_names);
}

static char *narrate_ending(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    g_autofree char *outcome = mv_describe_outcome(trace);

    if (!trace->complete)
        return g_steal_pointer(&outcome);

    GString *text = g_string_new(mv_translate(trace->metadata->scenario.conclusion));
    mv_append_sentence(text, "%s %s", _("Every rank has finished."), outcome);
    return g_string_free(text, FALSE);
}

static uint64_t bytes_in_step(const MvTrace *trace, int step)
{
    uint64_t bytes = 0;

    for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
        bytes += mv_message_bytes(trace, i);
    return bytes;
}

char *mv_narrate_step(const MvPlayback *playback, int step, MvLabels labels)
{
    const MvTrace *trace = playback->trace;
    if (step > trace->last_step)
        return narrate_ending(playback);

    size_t first = trace->first_message[step];
    size_t n = trace->first_message[step + 1] - first;
    size_t told = n <= MAX_TOLD_MESSAGES ? n : MESSAGES_TOLD_OF_MANY;
    GString *text = g_string_new(NULL);

    if (n > 0)
        append_crowding(text, trace, step);
    for (size_t i = first; i < first + told; i++) {
        g_string_append(text, text->len > 0 ? "\n" : "");
        append_message(text, playback, mv_playback_told_instead(playback, i), labels);
    }
    if (told < n) {
        g_autofree char *bytes = mv_describe_bytes(bytes_in_step(trace, step));

        g_string_append_c(text, '\n');
        mv_append_sentence(text,
                           ngettext("And so on: %zu message in all, with %s.",
                                    "And so on: %zu messages in all, with %s.", n),
                           n, bytes);
    }
    if (n == 0)
        mv_append_sentence(text, _("No message of this step is on record."));
    return g_string_free(text, FALSE);
}
