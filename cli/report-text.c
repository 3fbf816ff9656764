#include <stdio.h>

#include "analysis/text/describe-program.h"
#include "analysis/text/describe.h"
#include "analysis/text/logs.h"
#include "analysis/text/narrate.h"
#include "cli/report.h"
#include "cli/text.h"
#include "traces/model/call-view.h"
#include "traces/playback/contents.h"
#include "traces/playback/step-traffic.h"
#include "viz/teaching/describe-cost.h"

enum { MAX_LISTED_VALUES = 16, RANK_WIDTH = 8, BYTES_WIDTH = 10, TIME_WIDTH = 12 };

static void print_heading(const MvTrace *trace)
{
    g_autofree char *call = mv_describe_call(trace);
    g_autofree char *provenance = mv_describe_provenance(trace);

    if (trace->scenario == NULL)
        fputs(call, stdout);
    else
        printf(_("%s, by the %s algorithm"), call, mv_trace_choice(trace, MV_CHOICE_ALGORITHM));
    if (!trace->measured)
        printf(_(" on the topology %s"), mv_trace_choice(trace, MV_CHOICE_TOPOLOGY));
    putchar('\n');
    mv_print_paragraph(0, provenance);
    if (trace->scenario == NULL) {
        g_autoptr(GString) blind_spots = g_string_new(NULL);
        g_autofree char *opening = trace->whole != NULL ? mv_narrate_opening(trace) : NULL;

        mv_append_blind_spots(blind_spots, trace);
        if (opening != NULL || blind_spots->len > 0)
            mv_print_paragraph(0, opening != NULL ? opening : blind_spots->str);
    }
}

static void print_number(int width, int64_t number)
{
    char digits[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(number, digits);
    mv_print_column(width, digits);
}

static void print_remarks(const MvTrace *trace, size_t index)
{
    MvMessage message = mv_trace_message(trace, index);
    int tag = mv_trace_envelope(trace, index).tag;
    MvReach reach = mv_trace_reach(trace, message.from, message.to);

    if (message.via == MV_VIA_SEND && tag >= 0)
        printf(_("  [tag %d]"), tag);
    if (message.role == MV_ROLE_PROBED || message.role == MV_ROLE_SIGNAL)
        printf("  [%s]",
               message.role == MV_ROLE_PROBED ? _("synchronous, found by probing") : _("barrier"));
    if (message.via != MV_VIA_SEND)
        printf("  [%s]", message.via == MV_VIA_WRITE ? _("write") : _("read"));
    if (reach != MV_WITHIN_HOST)
        printf("  [%s]", reach == MV_ACROSS_HOSTS ? _("between hosts") : _("between switches"));
    if (!mv_message_arrived(&message))
        printf("  [%s]", mv_rank_metadata(trace->metadata, message.to)->cut != MV_NOT_CUT
                             ? _("receive not on record")
                         : mv_message_exists(&message) ? _("not received")
                                                       : _("awaited, not sent"));
}

static void print_message(const MvPlayback *playback, size_t index)
{
    const MvTrace *trace = playback->trace;
    MvMessage message = mv_trace_message(trace, index);
    g_autofree char *sent = mv_describe_time(trace, message.sent);
    g_autofree char *received = mv_describe_time(trace, message.received);
    g_autofree char *payload = mv_playback_payload(playback, index, MAX_LISTED_VALUES);
    g_autofree char *result = NULL;
    g_autofree char *operands =
        mv_playback_use_of(playback, &message, MAX_LISTED_VALUES / 4, &result);

    if (mv_message_has_no_sender(trace, index))
        mv_print_column(RANK_WIDTH, _("any"));
    else
        print_number(RANK_WIDTH, message.from);
    fputs(" → ", stdout);
    print_number(-RANK_WIDTH, message.to);
    print_number(BYTES_WIDTH, (int64_t)mv_message_bytes(trace, index));
    mv_print_column(TIME_WIDTH, sent);
    mv_print_column(TIME_WIDTH, received);
    if (mv_trace_has_buffers(trace) || mv_trace_envelope(trace, index).values != 0) {
        fputs("   ", stdout);
        mv_print_column(operands != NULL ? -6 : 0, payload);
    }
    if (operands != NULL)
        printf(_("  then %s = %s"), operands, result);
    print_remarks(trace, index);
    putchar('\n');
}

static void print_steps(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;

    if (trace->last_step > 0) {
        putchar('\n');
        mv_print_column(RANK_WIDTH, _("from"));
        fputs("   ", stdout);
        mv_print_column(-RANK_WIDTH, _("to"));
        mv_print_column(BYTES_WIDTH, _("bytes"));
        mv_print_column(TIME_WIDTH, _("sent"));
        mv_print_column(TIME_WIDTH, _("received"));
        if (mv_trace_has_buffers(trace) || trace->metadata->has_payloads)
            printf("   %s", _("values"));
        putchar('\n');
    }
    for (int step = 1; step <= trace->last_step; step++) {
        g_autofree char *heading = mv_narrate_step_number(trace, step);
        g_autofree char *idea = trace->scenario != NULL ? mv_narrate_idea(trace, step) : NULL;
        int congestion = mv_step_congestion(trace, step);

        puts(heading);
        if (idea != NULL)
            mv_print_paragraph(2, idea);
        if (congestion > 1)
            printf(_("  Up to %d messages share a link.\n"), congestion);
        for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
            print_message(playback, mv_playback_told_instead(playback, i));
    }
}

static void print_ranks(int first, int last, const char *text)
{
    if (first == last)
        printf(_("  rank %d: %s\n"), first, text);
    else
        printf(_("  ranks %d–%d: %s\n"), first, last, text);
}

/* Neighbours with the same text share a line, unless it is cut and may hide a difference. */
static void print_ending(const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    MvMoment end = {mv_playback_end(playback), MV_PHASE_DONE};
    g_autofree uint8_t *states = g_malloc((gsize)trace->n_ranks);
    g_autofree char *previous = NULL;
    const char *heading = trace->complete ? _("Result") : _("Where each rank stopped");
    int first = 0;

    mv_playback_states(playback, end, states);
    for (int rank = 0; rank <= trace->n_ranks; rank++) {
        char *text = NULL;
        MvParticipant participant;
        bool spent = false;

        if (rank < trace->n_ranks && !trace->complete)
            text = mv_narrate_stop(playback, rank, states[rank]);
        else if (mv_find_participant(trace, rank, &participant) && participant.result != 0)
            text = mv_describe_values(trace, participant.result, MAX_LISTED_VALUES);
        else if (rank < trace->n_ranks && mv_trace_rank(trace, rank)->shape.size[MV_RESULT] > 0)
            text = mv_playback_contents(playback, rank, end, 4 * MAX_LISTED_VALUES, &spent);
        else if (rank < trace->n_ranks && mv_trace_rank(trace, rank)->shape.has_result)
            text = g_strdup(_("empty"));
        if (g_strcmp0(text, previous) != 0 || (text != NULL && g_str_has_suffix(text, "…"))) {
            if (previous != NULL && heading != NULL)
                printf("\n%s\n", (const char *)g_steal_pointer(&heading));
            if (previous != NULL)
                print_ranks(first, rank - 1, previous);
            first = rank;
        }
        g_free(previous);
        previous = text;
    }
}

/* A program's steps are shown call by call. */
static bool print_details(MvTrace *trace, bool by_time, GError **error)
{
    bool lists_calls = mv_trace_lists_calls(trace);
    bool has_steps = !lists_calls || mv_trace_n_calls(trace) == 1;
    bool needs_playback = has_steps || !trace->complete;
    g_autoptr(MvPlayback) playback = needs_playback ? mv_playback_new(trace, NULL, error) : NULL;
    if (needs_playback && playback == NULL)
        return false;

    g_autofree char *placement = mv_describe_placement(trace);
    g_autofree char *log = trace->whole == NULL ? mv_trace_log_text(trace) : g_strdup("");
    print_heading(trace);
    if (*placement != '\0')
        printf("\n%s\n%s", _("Placement"), placement);
    if (lists_calls)
        mv_report_calls(trace, by_time, false);
    if (has_steps)
        print_steps(playback);
    if (needs_playback)
        print_ending(playback);
    if (*log != '\0')
        printf("\n%s\n%s", _("Output"), log);
    putchar('\n');
    return true;
}

bool mv_report_text(MvTrace *trace, bool summary, bool by_time, GError **error)
{
    if (summary)
        print_heading(trace);
    else if (!print_details(trace, by_time, error))
        return false;
    if (summary && mv_trace_lists_calls(trace))
        mv_report_calls(trace, by_time, true);

    g_autofree char *outcome = mv_describe_outcome(trace);
    if (!trace->complete)
        puts(_("This trace is incomplete."));
    mv_print_paragraph(0, outcome);
    if (*mv_translate(trace->metadata->scenario.conclusion) != '\0' && trace->complete)
        mv_print_paragraph(0, mv_translate(trace->metadata->scenario.conclusion));
    if (!trace->measured) {
        g_autofree char *cost = mv_describe_cost(trace);

        mv_print_paragraph(0, cost);
    }
    return true;
}
