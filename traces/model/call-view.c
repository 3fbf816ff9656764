#include "traces/model/call-view.h"

#include <string.h>

#include "base/large-memory.h"
#include "traces/model/steps.h"
#include "traces/model/totals.h"

static MvTable borrow_part(const MvTable *table, size_t first, size_t n, size_t record_size)
{
    return (MvTable){n > 0 ? (const char *)table->records + first * record_size : NULL, n, 0};
}

static MvTrace *borrow_call(MvTrace *whole, uint32_t call)
{
    const MvCallSummary *summary = &whole->summaries[call];
    MvTrace *view = g_new(MvTrace, 1);

    *view = (MvTrace){
        .metadata = whole->metadata,
        .calls = borrow_part(&whole->calls, call, 1, sizeof(MvCall)),
        .participants = borrow_part(&whole->participants, summary->first_participant,
                                    summary->n_participants, sizeof(MvParticipant)),
        .messages = borrow_part(&whole->messages, 0, summary->n_messages, sizeof(MvMessage)),
        .envelopes = borrow_part(&whole->envelopes, 0, summary->n_messages, sizeof(MvEnvelope)),
        .communicators = mv_table_borrow(&whole->communicators),
        .members = mv_table_borrow(&whole->members),
        .texts = mv_table_borrow(&whole->texts),
        .ranges = mv_table_borrow(&whole->ranges),
        .whole = mv_trace_ref(whole),
        .call = call,
        .origin = isfinite(summary->start) ? summary->start : 0,
        .n_ranks = whole->n_ranks,
        .measured = whole->measured,
        .root = whole->metadata->checked != NULL ? whole->root : summary->root,
        .values = whole->values,
        .hosts = whole->hosts,
        .switches = whole->switches,
        .placement = whole->placement,
        .n_references = 1,
    };
    g_mutex_init(&view->rank_calls_lock);
    return view;
}

/* The steps of the whole also reflect what came before the call, so they are derived afresh. */
static void select_messages(MvTrace *view)
{
    const MvTrace *whole = view->whole;
    size_t n = view->messages.length;
    mv_autofree_large uint32_t *in_whole = mv_large_new(n, sizeof *in_whole);

    memcpy(in_whole, whole->messages_by_call + whole->summaries[view->call].first_message,
           n * sizeof *in_whole);
    view->selection = in_whole;

    g_autoptr(MvTimeline) timeline = mv_timeline_new(view);
    mv_autofree_large MvEvent *order = mv_timeline_in_causal_order(timeline);
    mv_autofree_large uint32_t *steps = mv_derive_steps(timeline, order);
    mv_autofree_large uint32_t *places = mv_places_by_step(steps, n);

    view->selection = mv_large_new(n, sizeof(uint32_t));
    view->steps = mv_large_new(n, sizeof(uint32_t));
    for (size_t i = 0; i < n; i++) {
        view->selection[places[i]] = in_whole[i];
        view->steps[places[i]] = steps[i];
    }
}

/* The fate of a rank that should have done more in a call. If it went on to finish the program, it
 * either skipped the call or was no longer being recorded. */
static MvFate fate_of_straggler(const MvTrace *whole, int rank, MvFate if_finished)
{
    MvFate fate = mv_trace_rank(whole, rank)->fate;

    if (mv_rank_metadata(whole->metadata, rank)->cut != MV_NOT_CUT)
        return MV_FATE_MISSING;
    return fate == MV_FATE_FINISHED ? if_finished : fate;
}

static void take_part(MvTrace *view, int rank, double posted, double done)
{
    MvRank *record = (MvRank *)mv_table_edit(&view->ranks) + rank;

    if (record->fate == MV_FATE_ABSENT && !isnan(posted))
        record->fate = MV_FATE_FINISHED;
    if (isnan(done) && record->fate == MV_FATE_FINISHED)
        record->fate = fate_of_straggler(view->whole, rank, MV_FATE_FINISHED);
    if (posted < record->entered || isnan(record->entered))
        record->entered = posted;
    if (done > record->left || isnan(record->left))
        record->left = done;
}

static bool is_cut_off(const MvTrace *view)
{
    return mv_trace_is_cut_short(view) && isnan(view->whole->summaries[view->call].end);
}

static void add_ranks(MvTrace *view)
{
    const MvCommunicator *comm = mv_call_communicator(view, 0);
    bool is_collective = view->participants.length > 0;
    MvRank *ranks = mv_table_extend(&view->ranks, (size_t)view->n_ranks, sizeof *ranks);

    for (int rank = 0; rank < view->n_ranks; rank++)
        ranks[rank] = (MvRank){.entered = (double)NAN, .left = (double)NAN, .fate = MV_FATE_ABSENT};
    for (size_t i = 0; i < view->participants.length; i++) {
        MvParticipant participant = mv_trace_participant(view, i);

        take_part(view, participant.rank, participant.entered, participant.left);
    }
    for (uint32_t i = 0; is_collective && i < comm->n_members; i++) {
        int rank = mv_trace_members(view, comm)[i];

        if (ranks[rank].fate == MV_FATE_ABSENT)
            ranks[rank].fate = fate_of_straggler(view->whole, rank, MV_FATE_ABSENT);
    }
    for (size_t i = 0; !is_collective && i < view->messages.length; i++) {
        MvMessage message = mv_trace_message(view, i);

        if (!isnan(message.sent))
            take_part(view, message.from, message.sent, message.released);
        if (!isnan(message.awaited))
            take_part(view, message.to, message.awaited, message.received);
    }
    /* If the file ends in this call, any rank may have had more to do in it. */
    for (int rank = 0; !is_collective && is_cut_off(view) && rank < view->n_ranks; rank++)
        ranks[rank].fate = MV_FATE_MISSING;
    for (int rank = 0; rank < view->n_ranks; rank++)
        ranks[rank].left = ranks[rank].fate == MV_FATE_FINISHED
                               ? fmax(ranks[rank].left, ranks[rank].entered)
                               : (double)NAN;
}

MvTrace *mv_call_view(MvTrace *whole, uint32_t call)
{
    if (!mv_trace_lists_calls(whole))
        return mv_trace_ref(whole);

    MvTrace *view = borrow_call(whole, call);
    if (mv_trace_n_calls(whole) > 1)
        select_messages(view);
    add_ranks(view);
    mv_trace_derive_totals(view);
    return view;
}
