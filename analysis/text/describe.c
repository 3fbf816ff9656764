#include "analysis/text/describe.h"

#include <string.h>

#include "analysis/text/describe-failure.h"
#include "analysis/text/describe-program.h"
#include "base/text.h"

const char *mv_translate(const char *text)
{
    return text != NULL && *text != '\0' ? _(text) : "";
}

char *mv_describe_call(const MvTrace *trace)
{
    g_autofree char *title = trace->scenario == NULL ? mv_describe_program_title(trace) : NULL;
    GString *text =
        g_string_new(title != NULL ? title : mv_translate(trace->metadata->scenario.title));
    int n_ranks = trace->n_ranks;

    for (int rank = 0; trace->whole != NULL && rank < trace->n_ranks; rank++)
        n_ranks -= mv_trace_rank(trace, rank)->fate == MV_FATE_ABSENT;
    if (mv_trace_choice(trace, MV_CHOICE_OP) != NULL)
        g_string_append_printf(text, " (%s)", mv_op_names[trace->op]);
    mv_append_sentence(text, ngettext("on %d rank", "on %d ranks", (gulong)n_ranks), n_ranks);
    if (trace->root >= 0)
        g_string_append_printf(text, _(", root %d"), trace->root);
    return g_string_free(text, FALSE);
}

static const char *describe_source(const MvTrace *trace)
{
    switch (trace->metadata->source) {
    case MV_SOURCE_MPI:
        return _("Measured over MPI");
    case MV_SOURCE_RMA:
        return _("Measured over MPI RMA");
    case MV_SOURCE_VERBS:
        return _("Measured over verbs");
    case MV_SOURCE_RECORDED:
        return trace->metadata->calls_only != MV_NO_OBSTACLE ? _("Recorded, calls only")
                                                             : _("Recorded");
    case MV_SOURCE_OTF2:
        return mv_trace_is_modelled(trace) ? _("Simulated, from OTF2") : _("Imported from OTF2");
    default:
        return _("Simulated");
    }
}

char *mv_describe_origin(const MvTrace *trace)
{
    return g_strjoin(", ", describe_source(trace),
                     !trace->complete           ? _("incomplete")
                     : mv_trace_is_wrong(trace) ? _("wrong result")
                                                : NULL,
                     NULL);
}

char *mv_describe_origin_and_model(const MvTrace *trace)
{
    if (trace->measured || trace->scenario == NULL || !trace->complete || mv_trace_is_loggp(trace))
        return mv_describe_origin(trace);

    double count = mv_trace_number(trace, MV_CHOICE_COUNT);
    GString *text = g_string_new(NULL);
    g_string_printf(text, _("Simulated with ts = %g, tw = %g"),
                    mv_trace_number(trace, MV_CHOICE_TS), mv_trace_number(trace, MV_CHOICE_TW));
    if (trace->totals.n_bytes > 0 && count > 0 && mv_trace_choice(trace, MV_CHOICE_COUNTS) == NULL)
        g_string_append_printf(text, ", m = %.0f", count);
    return g_string_free(text, FALSE);
}

char *mv_describe_total_time(const MvTrace *trace)
{
    g_autofree char *time = mv_describe_time(trace, trace->totals.time);

    if (!trace->complete)
        return g_strdup(_("Did not finish"));
    return g_strdup_printf(
        mv_trace_is_modelled(trace) ? _("Modelled time: %s") : _("Measured time: %s"), time);
}

char *mv_describe_time(const MvTrace *trace, double time)
{
    return mv_trace_is_modelled(trace) && !isnan(time) ? g_strdup_printf("%.12g", time)
                                                       : mv_describe_nanoseconds(time);
}

char *mv_describe_nanoseconds(double time)
{
    if (isnan(time))
        return g_strdup("–");
    if (time < 1e3)
        return g_strdup_printf("%.0f ns", time);
    if (time < 1e6)
        return g_strdup_printf("%.2f µs", time / 1e3);
    return time < 1e9 ? g_strdup_printf("%.2f ms", time / 1e6)
                      : g_strdup_printf("%.2f s", time / 1e9);
}

char *mv_describe_placement(const MvTrace *trace)
{
    const MvPlacement *placement = trace->placement;
    GString *text = g_string_new(NULL);

    for (int host = 0; trace->hosts != NULL && host < placement->n_hosts; host++) {
        const int *ranks = &placement->ranks[placement->first_rank[host]];
        int n = placement->first_rank[host + 1] - placement->first_rank[host];
        g_autofree char *list = mv_list_ranks(ranks, n, G_MAXSIZE);

        if (trace->hosts[*ranks] == NULL)
            continue;
        g_string_append_printf(text, "  %s", trace->hosts[*ranks]);
        if (trace->switches != NULL && trace->switches[*ranks] != NULL)
            g_string_append_printf(text, _(", switch %s"), trace->switches[*ranks]);
        g_string_append_printf(text, ngettext(": rank %s\n", ": ranks %s\n", (gulong)n), list);
    }
    return g_string_free(text, FALSE);
}

/* The widest error of a rank's clock correction. */
static double clock_error(const MvTrace *trace)
{
    double widest = 0;

    for (int rank = 0; rank < trace->n_ranks; rank++)
        widest = fmax(widest, (double)mv_rank_metadata(trace->metadata, rank)->clock.error);
    return widest;
}

/* Such ranks read one clock. */
static bool is_on_one_host(const MvTrace *trace)
{
    return trace->hosts != NULL && trace->placement->n_hosts == 1;
}

char *mv_describe_provenance(const MvTrace *trace)
{
    if (mv_trace_is_loggp(trace))
        return g_strdup_printf(
            _("Simulated under LogGP with L = %.12g, o = %.12g, g = %.12g and G "
              "= %.12g; times are in the model's units."),
            mv_trace_number(trace, MV_CHOICE_LATENCY), mv_trace_number(trace, MV_CHOICE_OVERHEAD),
            mv_trace_number(trace, MV_CHOICE_GAP), mv_trace_number(trace, MV_CHOICE_BYTE_GAP));
    if (!trace->measured)
        return g_strdup_printf(_("Simulated with ts = %.12g, tw = %.12g and th = %.12g; times are "
                                 "in the model's units."),
                               mv_trace_number(trace, MV_CHOICE_TS),
                               mv_trace_number(trace, MV_CHOICE_TW),
                               mv_trace_number(trace, MV_CHOICE_TH));

    GString *text = g_string_new(NULL);
    if (trace->metadata->source != MV_SOURCE_OTF2)
        mv_append_sentence(
            text, _("%s with %s on %s."),
            trace->metadata->source == MV_SOURCE_RECORDED ? _("Recorded") : describe_source(trace),
            mv_or_empty(trace->metadata->library), mv_or_empty(trace->metadata->date));
    else if (mv_trace_is_modelled(trace))
        mv_append_sentence(text,
                           _("An OTF2 archive of a simulation; times are in the model's units."));
    else if (trace->metadata->writer != NULL)
        mv_append_sentence(text, _("Imported from an OTF2 archive that %s wrote."),
                           trace->metadata->writer);
    else
        mv_append_sentence(text, _("Imported from an OTF2 archive."));
    if (trace->metadata->was_paused && !mv_is_of_recording(trace->metadata))
        mv_append_sentence(text, _("Measurement was switched off at times, and whatever happened "
                                   "then is missing."));
    if (!is_on_one_host(trace) &&
        (double)trace->metadata->clock_shift > fmax(2 * clock_error(trace), 1e3)) {
        g_autofree char *shift = mv_describe_time(trace, (double)trace->metadata->clock_shift);

        mv_append_sentence(text,
                           _("The ranks' clocks disagreed, and were moved by up to %s so that no "
                             "message arrives before it is sent; times between ranks are rough."),
                           shift);
    }
    if (trace->has_role[MV_ROLE_READ] && !trace->has_via[MV_VIA_READ])
        mv_append_sentence(
            text, _("Sends stood in for the one-sided reads; --transport rma makes real ones."));
    if (trace->metadata->shares_cores)
        mv_append_sentence(text, _("Ranks shared cores, so the times include waiting for a core."));
    if (clock_error(trace) > 0) {
        g_autofree char *error = mv_describe_time(trace, clock_error(trace));

        mv_append_sentence(text, _("The hosts' clocks are aligned to within %s."), error);
    }
    return g_string_free(text, FALSE);
}

static void append_totals(GString *text, const MvTrace *trace)
{
    const MvTotals *totals = &trace->totals;
    unsigned long long n_messages = totals->n_messages;
    unsigned long long n_bytes = totals->n_bytes;

    mv_append_sentence(text, ngettext("%u step,", "%u steps,", totals->n_steps), totals->n_steps);
    mv_append_sentence(text, ngettext("%llu message,", "%llu messages,", n_messages), n_messages);
    mv_append_sentence(text, ngettext("%llu byte.", "%llu bytes.", n_bytes), n_bytes);
    if (totals->n_host_crossings > 0 && mv_trace_knows_switches(trace))
        mv_append_sentence(text, _("Messages between hosts: %llu; between switches: %llu."),
                           (unsigned long long)totals->n_host_crossings,
                           (unsigned long long)totals->n_switch_crossings);
    else if (totals->n_host_crossings > 0)
        mv_append_sentence(text, _("Messages between hosts: %llu."),
                           (unsigned long long)totals->n_host_crossings);
    if (totals->n_host_crossings > 0 && trace->metadata->flat_algorithm != NULL) {
        char hosts[MV_NUMBER_TEXT_SIZE];
        char switches[MV_NUMBER_TEXT_SIZE];

        mv_format_double(trace->metadata->flat_host_crossings, hosts);
        mv_format_double(trace->metadata->flat_switch_crossings, switches);
        mv_append_sentence(
            text, _("The flat algorithm %s would have %s between hosts and %s between switches."),
            trace->metadata->flat_algorithm, hosts,
            mv_trace_knows_switches(trace) ? switches : "?");
    }
}

static void append_times(GString *text, const MvTrace *trace)
{
    g_autofree char *whole = mv_describe_time(trace, trace->totals.time);
    g_autofree char *core = mv_describe_time(trace, trace->totals.time - trace->totals.last_entry);

    if (mv_trace_is_modelled(trace)) {
        mv_append_sentence(text, _("Modelled time: %s."), whole);
        return;
    }
    if (mv_trace_lists_calls(trace) || trace->participants.length == 0) {
        mv_append_sentence(text, _("Measured time: %s from the first event to the last."), whole);
        return;
    }
    mv_append_sentence(
        text, _("Measured time: %s from the first entry to the last exit, %s from the last entry."),
        whole, core);
    if (trace->metadata->n_repeats > 1) {
        g_autofree char *min = mv_describe_time(trace, trace->metadata->times.min);
        g_autofree char *median = mv_describe_time(trace, trace->metadata->times.median);
        g_autofree char *spread = mv_describe_time(trace, trace->metadata->times.spread);
        g_autofree char *max = mv_describe_time(trace, trace->metadata->times.max);

        mv_append_sentence(text,
                           _("That is the last of %.0f calls. From the first entry: minimum %s, "
                             "median %s, spread (interquartile) %s, maximum %s."),
                           trace->metadata->n_repeats, min, median, spread, max);
    }
}

static void append_checks(GString *text, const MvTrace *trace)
{
    if (trace->metadata->is_checked_by_definition)
        mv_append_sentence(text, trace->metadata->library_check == MV_RESULT_EQUAL
                                     ? _("The result is as defined.")
                                     : _("WRONG: the result is not as defined."));
    else if (trace->metadata->library_check == MV_RESULT_EQUAL)
        mv_append_sentence(text, _("The result equals the MPI library's own."));
    else if (trace->metadata->library_check == MV_RESULT_CLOSE)
        mv_append_sentence(text, _("The result is within rounding of the MPI library's own."));
    else if (trace->metadata->library_check == MV_RESULT_DIFFERENT)
        mv_append_sentence(text, _("WRONG: the result differs from the MPI library's own."));

    if (trace->metadata->simulation_check == MV_RESULT_EQUAL)
        mv_append_sentence(text,
                           _("Every message and value equals the simulation's, bit for bit."));
    else if (trace->metadata->simulation_check == MV_RESULT_DIFFERENT)
        mv_append_sentence(text, _("WRONG: a message or value differs from the simulation's."));
    else if (trace->metadata->simulation_check == MV_TOO_LARGE_TO_COMPARE)
        mv_append_sentence(text, _("The run was too large to compare with a simulation."));
}

char *mv_describe_outcome(const MvTrace *trace)
{
    GString *text = g_string_new(NULL);

    if (trace->metadata->verdict != NULL) {
        mv_append_sentence(text, _("The check failed on %s"), trace->metadata->verdict);
    } else if (!trace->complete) {
        g_autofree char *failure = mv_describe_failure(trace);

        mv_append_sentence(text, "%s", failure);
    }
    append_totals(text, trace);
    if (trace->complete) {
        append_times(text, trace);
        append_checks(text, trace);
    }
    return g_string_free(text, FALSE);
}
