/* What one rank holds, and where it stopped. */
#include "algorithms/cube.h"
#include "analysis/text/narrate.h"
#include "base/text.h"
#include "traces/model/timeline.h"
#include "traces/playback/contents.h"

enum { MAX_HELD_VALUES = 256 };

void mv_binary_label(int rank, int n_ranks, char label[static 33])
{
    for (int bit = MAX(mv_cube_dimensions(n_ranks), 1) - 1; bit >= 0; bit--)
        *label++ = (rank >> bit & 1) != 0 ? '1' : '0';
    *label = '\0';
}

/* When the rank began its last MPI call. Threads have no single last call. */
static double last_entry(const MvTrace *trace, int rank)
{
    const MvRankCalls *calls = mv_trace_rank_calls(trace, NULL);
    size_t n = calls != NULL && !trace->metadata->has_threads ? mv_n_rank_calls(calls, rank) : 0;

    return n > 0 ? mv_rank_call(calls, rank, n - 1)->entered - trace->origin : -HUGE_VAL;
}

/* Since when the rank was blocked on this side when it stopped, or NaN. A request that is merely
 * pending blocks nobody, and nor does one that an earlier MPI_Waitany left behind. */
static double blocked_since(const MvTrace *trace, MvAction action, int rank)
{
    MvMessage message = mv_trace_message(trace, action.index);
    bool sends = action.kind == MV_ACTION_SEND;

    if (!isnan(sends ? message.released : message.received))
        return (double)NAN;
    if (!mv_trace_has_envelopes(trace))
        return 0;

    MvEnvelope envelope = mv_trace_envelope(trace, action.index);
    double since = mv_side_blocks_since(trace, action.index, sends);
    if (since >= last_entry(trace, rank))
        return since;
    return (envelope.flags & MV_TESTED) != 0 && envelope.sequence[sends ? MV_SENT : MV_AWAITED] != 0
               ? -HUGE_VAL
               : (double)NAN;
}

static uint32_t post_of(const MvTrace *trace, MvAction action)
{
    return mv_trace_envelope(trace, action.index)
        .sequence[action.kind == MV_ACTION_SEND ? MV_SENT : MV_AWAITED];
}

/* The first side of the rank's last wait, or NULL. A view numbers the steps afresh, so the choice
 * goes by the rank's own order, and is the same in the whole trace. */
static const MvAction *find_blocking_side(const MvPlayback *playback, int rank)
{
    const MvTrace *trace = playback->trace;
    const MvAction *found = NULL;
    double latest = -HUGE_VAL;

    for (uint32_t i = playback->first_action[rank]; i < playback->first_action[rank + 1]; i++) {
        const MvAction *action = &playback->actions[i];
        double since =
            action->kind != MV_ACTION_WORK ? blocked_since(trace, *action, rank) : (double)NAN;
        bool is_earlier = found == NULL || (mv_trace_has_envelopes(trace) &&
                                            post_of(trace, *action) < post_of(trace, *found));

        if (since > latest || (since == latest && is_earlier)) {
            found = action;
            latest = since;
        }
    }
    return found;
}

char *mv_narrate_stop(const MvPlayback *playback, int rank, MvState state)
{
    const MvTrace *trace = playback->trace;
    const MvRank *record = mv_trace_rank(trace, rank);
    const char *name = mv_state_name(state);

    if (state != MV_STATE_BLOCKED && state != MV_STATE_FAILED)
        return g_strdup(name);
    if (isnan(record->entered))
        return g_strdup_printf(_("%s before this call"), name);
    if (!isnan(record->left))
        return g_strdup_printf(_("%s after this call"), name);

    const MvAction *side = find_blocking_side(playback, rank);
    if (side != NULL) {
        MvMessage message = mv_trace_message(trace, side->index);

        if (mv_message_has_no_sender(trace, side->index))
            return g_strdup_printf(_("%s in step %u, waiting for any rank"), name, message.step);
        return g_strdup_printf(_("%s in step %u, waiting for rank %d"), name, message.step,
                               side->kind == MV_ACTION_SEND ? message.to : message.from);
    }
    if (state == MV_STATE_BLOCKED && !mv_find_participant(trace, rank, &(MvParticipant){}))
        name = _("Still running or waiting");
    return g_strdup_printf(_("%s after step %d"), name, playback->milestones[rank].last_action);
}

/* As the picture names them. A scan's rows each say what they are. */
static char *name_cells(const MvCells *cells, int rank, MvMoment moment)
{
    GString *text = g_string_new(NULL);
    MvCell all[MV_MAX_CELLS];

    mv_cells_at_moment(cells, rank, moment, all);
    for (int row = 0; row < cells->n_rows; row++) {
        const char *name = mv_cell_row_name(cells, row);
        g_autofree char *names = mv_cells_text(cells, &all[(ptrdiff_t)row * cells->n_columns],
                                               cells->n_columns, MV_LABELS_NAMES);

        if (*names != '\0')
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", names);
        if (*names != '\0' && name != NULL)
            g_string_append_printf(text, " (%s)", name);
    }
    return g_string_free(text, FALSE);
}

char *mv_narrate_rank(const MvPlayback *playback, int rank, MvMoment moment, MvState state,
                      MvLabels labels)
{
    const MvTrace *trace = playback->trace;
    GString *text = g_string_new(NULL);
    bool spent = false;
    bool has_names = mv_settle_labels(labels, playback) == MV_LABELS_NAMES;
    g_autofree char *contents =
        has_names ? name_cells(playback->cells, rank, moment)
                  : mv_playback_contents(playback, rank, moment, MAX_HELD_VALUES, &spent);
    g_autofree char *doing = mv_narrate_stop(playback, rank, state);
    char binary[33];

    mv_binary_label(rank, trace->n_ranks, binary);
    mv_append_sentence(text, _("Rank %d (%s)"), rank, binary);
    if (state == MV_STATE_MISSING)
        mv_append_sentence(text, trace->scenario == NULL || mv_trace_is_cut_short(trace)
                                     ? _("is not on record here")
                                     : _("left no file"));
    else if (has_names && playback->cells->kind == MV_VECTOR_NEWS)
        mv_append_sentence(text, _("knows that these ranks have entered: %s"), contents);
    else if (has_names && *contents == '\0')
        mv_append_sentence(text, _("holds nothing that it needs"));
    else if (has_names)
        mv_append_sentence(text, _("holds %s"), contents);
    else if (!mv_trace_has_buffers(trace) && *contents != '\0')
        mv_append_sentence(text, _("was last seen with %s"), contents);
    else if (mv_trace_has_buffers(trace) && *contents == '\0')
        mv_append_sentence(text, _("holds nothing"));
    else if (mv_trace_has_buffers(trace))
        mv_append_sentence(text, spent ? _("has passed on %s") : _("holds %s"), contents);
    g_string_append_printf(text, " · %s", doing);
    if (trace->hosts != NULL && trace->hosts[rank] != NULL)
        g_string_append_printf(text, _(" · host %s"), trace->hosts[rank]);
    if (trace->switches != NULL && trace->switches[rank] != NULL)
        g_string_append_printf(text, _(" · switch %s"), trace->switches[rank]);
    return g_string_free(text, FALSE);
}
