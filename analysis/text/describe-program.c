#include "analysis/text/describe-program.h"

#include <string.h>

#include "algorithms/collectives.h"
#include "base/text.h"

const char *mv_describe_call_name(const MvCallSummary *call)
{
    if (call->function != MV_NO_FUNCTION)
        return mv_function_name(call->function);
    return call->is_one_sided ? _("One-sided") : _("Point-to-point");
}

char *mv_describe_communicator(const MvTrace *trace, uint32_t index)
{
    const MvCommunicator *comm = mv_trace_communicator(trace, index);
    const char *name = mv_trace_text(trace, comm->name);
    const int32_t *members = mv_trace_members(trace, comm);
    int n_first = (int)comm->n_in_first_group;
    g_autofree char *ranks = mv_list_ranks(members, n_first, 12);

    if (mv_has_two_groups(comm)) {
        g_autofree char *others =
            mv_list_ranks(members + n_first, (int)comm->n_members - n_first, 12);

        return g_strdup_printf(_("%s (between %s and %s)"), name, ranks, others);
    }
    if (comm->n_members == (uint32_t)trace->n_ranks)
        return g_strdup(name);
    return g_strdup_printf(ngettext("%s (rank %s)", "%s (ranks %s)", comm->n_members), name, ranks);
}

char *mv_describe_program_title(const MvTrace *trace)
{
    const char *program = mv_rank_metadata(trace->metadata, 0)->program;
    const MvCollective *checked = mv_find_collective(trace->metadata->checked);

    if (checked != NULL && program != NULL)
        return g_strdup_printf(_("%s by %s"), _(checked->title), program);
    if (trace->whole != NULL)
        return g_strdup_printf(_("Call %u: %s"), trace->call + 1,
                               mv_describe_call_name(trace->summaries));
    return g_strdup(program != NULL ? program : _("A program"));
}

static void append_call_opening(GString *text, const MvTrace *trace, const MvCallSummary *call)
{
    const MvCollective *collective = mv_function_collective(call->function);
    uint32_t index = mv_trace_call(trace, 0)->communicator;
    g_autofree char *comm = mv_describe_communicator(trace, index);

    if (call->is_disputed)
        mv_append_sentence(text, _("The ranks called different collectives, or gave different "
                                   "roots; “explain” says which."));
    else if (collective != NULL && mv_has_two_groups(mv_trace_communicator(trace, index)))
        mv_append_sentence(text, _("Between two groups, data goes from one group to the other."));
    else if (collective != NULL)
        mv_append_sentence(text, "%s", _(collective->description));
    if (call->function != MV_NO_FUNCTION)
        mv_append_sentence(text, _("The call is on %s."), comm);
    else if (trace->call > 0)
        mv_append_sentence(text, _("These are the program's own messages after call %u."),
                           trace->call);
    else
        mv_append_sentence(text, _("These are the program's own messages, from its start."));
}

char *mv_describe_program_opening(const MvTrace *trace)
{
    GString *text = g_string_new(NULL);

    if (trace->metadata->verdict != NULL)
        mv_append_sentence(text, _("The check failed on %s"), trace->metadata->verdict);
    else if (mv_find_collective(trace->metadata->checked) != NULL)
        mv_append_sentence(text, "%s",
                           _(mv_find_collective(trace->metadata->checked)->description));
    else if (trace->whole != NULL)
        append_call_opening(text, trace, trace->summaries);
    else
        mv_append_sentence(text, _("These are all the messages of the program."));
    if (trace->messages.length > 0 && !trace->metadata->has_stated_steps)
        mv_append_sentence(text, _("The steps follow from which message had to wait for which."));
    if (trace->metadata->has_payloads)
        mv_append_sentence(text, _("A “:” separates values in different memory locations."));
    mv_append_blind_spots(text, trace);
    return g_string_free(text, FALSE);
}

static const char *explain_calls_only(const MvTrace *trace)
{
    MvObstacle obstacle = trace->metadata->calls_only;

    if (trace->metadata->source == MV_SOURCE_OTF2)
        return _("the archive does not hold them");
    if (obstacle == MV_OBSTACLE_ASKED)
        return _("--calls-only was given");
    if (obstacle == MV_OBSTACLE_OTHER_LIBRARY)
        return _("only Open MPI lets them be seen");
    if (obstacle == MV_OBSTACLE_OTHER_RELEASE)
        return _("only Open MPI 4.1 and 5.0 are known to be safe to look into");
    if (obstacle == MV_OBSTACLE_OTHER_LAYOUT)
        return _("this build of Open MPI is not laid out as expected");
    return trace->metadata->verdict != NULL
               ? _("a check does not look inside")
               : _("a non-blocking call between two groups, or a call during MPI_Comm_idup, cannot "
                   "be told from other traffic");
}

/* A library may move a collective's data through shared memory or a switch instead. With equal
 * blocks, a known amount has to travel. */
static bool is_silent(const MvTrace *trace, uint32_t call)
{
    const MvCallSummary *summary = &trace->summaries[call];
    uint32_t n_ranks = mv_trace_call(trace, call)->n_participants;
    const MvCommunicator *comm =
        mv_trace_communicator(trace, mv_trace_call(trace, call)->communicator);
    MvFunction function = mv_function_blocking(summary->function);

    if (summary->function == MV_NO_FUNCTION || !summary->is_open || isnan(summary->end) ||
        n_ranks < 2)
        return false;
    if (mv_function_has_equal_blocks(function) && summary->bytes > 0 && !mv_has_two_groups(comm))
        return summary->message_bytes / (n_ranks - 1) <
               summary->bytes /
                   (function == MV_MPI_Gather || function == MV_MPI_Scatter ? n_ranks : 1);
    return summary->n_messages == 0 && (summary->bytes > 0 || function == MV_MPI_Barrier);
}

static bool has_any_gap(const MvTrace *trace)
{
    for (int rank = 0; rank < trace->n_ranks; rank++)
        if (mv_rank_has_gap(trace->metadata, rank))
            return true;
    return false;
}

void mv_append_gaps(GString *text, const MvTrace *trace)
{
    const MvRankCalls *calls = has_any_gap(trace) ? mv_trace_rank_calls(trace, NULL) : NULL;
    bool has_kind[MV_N_GAP_KINDS] = {};

    for (size_t i = 0; calls != NULL && i < calls->gaps.length; i++)
        has_kind[((const MvGap *)calls->gaps.records)[i].kind] = true;
    if (has_kind[MV_GAP_OMITTED])
        mv_append_sentence(text, _("The run was too long for --max-size. The trace holds its start "
                                   "and its end, and only totals for the calls between them."));
    if (has_kind[MV_GAP_PAUSED] && trace->metadata->source != MV_SOURCE_OTF2)
        mv_append_sentence(text, _("The program paused the recording with MPI_Pcontrol, and the "
                                   "calls in the pauses are not in the trace."));
}

void mv_append_blind_spots(GString *text, const MvTrace *trace)
{
    guint n_closed = 0;
    guint n_silent = 0;

    for (uint32_t i = 0; i < mv_trace_n_calls(trace); i++) {
        n_closed += !trace->summaries[i].is_open &&
                    mv_function_role(trace->summaries[i].function) == MV_COLLECTS;
        n_silent += is_silent(trace, i);
    }
    if (n_closed > 0 || (trace->whole == NULL && trace->metadata->calls_only != MV_NO_OBSTACLE))
        mv_append_sentence(text,
                           _("Collectives are recorded as calls only, without the messages inside "
                             "them: %s."),
                           explain_calls_only(trace));
    if (n_silent > 0)
        mv_append_sentence(
            text,
            ngettext("%u collective call shows too few messages for its data: the library moved "
                     "it by other means, it stayed where it was, or the call failed.",
                     "%u collective calls show too few messages for their data: the library moved "
                     "it by other means, it stayed where it was, or the calls failed.",
                     n_silent),
            n_silent);
    if (trace->whole == NULL && trace->complete)
        mv_append_gaps(text, trace);
    if (trace->whole == NULL && trace->metadata->has_unrecorded_io)
        mv_append_sentence(
            text, _("The program used MPI-IO, whose calls and messages are not recorded."));
    if (trace->whole != NULL && mv_function_role(trace->summaries->function) == MV_MANAGES)
        mv_append_sentence(text, _("The library's own messages in such calls are not recorded."));
}
