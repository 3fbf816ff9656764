#include "analysis/text/describe-leftovers.h"

#include "analysis/text/describe-waits.h"
#include "base/text.h"
#include "traces/format/program-events.h"

static void append_envelope(GString *text, const MvTrace *trace, const MvLeftover *leftover)
{
    size_t index = (size_t)leftover->message;
    MvWanted wanted = mv_wanted_by_receive(trace, index);
    g_autofree char *tag = mv_describe_tag(trace, wanted.tag, wanted.communicator);

    if (leftover->sends)
        mv_append_sentence(text, _("It is a send to rank %d with %s."),
                           mv_trace_message(trace, index).to, tag);
    else if (wanted.source == MV_ANY)
        mv_append_sentence(text, _("It is a receive from any rank with %s."), tag);
    else
        mv_append_sentence(text, _("It is a receive from rank %d with %s."), wanted.source, tag);
}

/* Returns what the standard requires. */
static const char *tell(GString *text, const MvTrace *trace, const MvLeftover *leftover)
{
    g_autofree char *call = mv_describe_rank_call(trace, leftover->call, MV_NO_FUNCTION);
    g_autofree char *earlier = mv_describe_rank_call(trace, leftover->earlier, MV_NO_FUNCTION);

    if (leftover->kind == MV_LEFT_MESSAGE) {
        mv_append_sentence(text, _("A message was never received."));
        mv_append_stray(mv_next_line(text), trace, (size_t)leftover->message);
        return _("MPI requires a rank to receive every message that is sent to it before it calls "
                 "MPI_Finalize.");
    }
    if (leftover->kind == MV_SHARED_BUFFER) {
        mv_append_sentence(text, _("Rank %d gave one buffer to two operations at once."),
                           leftover->rank);
        mv_append_sentence(mv_next_line(text), _("It called %s while %s was still pending."), call,
                           earlier);
        return _(
            "MPI forbids writing to the buffer of a pending send, and any use of the buffer of "
            "a pending receive. Wait for the first request, or use another buffer.");
    }
    mv_append_sentence(text, _("Rank %d never completed the request of %s."), leftover->rank, call);
    if (leftover->message >= 0)
        append_envelope(text, trace, leftover);
    return _("MPI requires a rank to complete every request, as with MPI_Wait, before it calls "
             "MPI_Finalize.");
}

char *mv_describe_leftover(const MvTrace *trace, const MvLeftover *leftover)
{
    GString *text = g_string_new(NULL);
    const char *rule = tell(text, trace, leftover);

    if (trace->metadata->checked != NULL && leftover->kind != MV_SHARED_BUFFER)
        rule = _("A collective must complete all its sends and receives before it returns.");
    mv_append_sentence(mv_next_line(text), "%s", rule);
    /* The recorder notes only a rank's first shared buffers. */
    if (leftover->kind == MV_SHARED_BUFFER && leftover->n_times > 1)
        mv_append_sentence(text, _("This happened at least %llu times."),
                           (unsigned long long)leftover->n_times);
    else
        mv_append_repeats(text, leftover->n_times);
    return g_string_free(text, FALSE);
}
