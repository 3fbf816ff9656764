#include <string.h>

#include "contents.h"
#include "describe.h"
#include "json.h"
#include "lesson.h"
#include "logs.h"
#include "report.h"
#include "results.h"

static void write_fact(MvJson *json, const char *key, const MvTrace *trace, const char *fact)
{
    mv_json_string(json, key, mv_trace_fact(trace, fact));
}

static void write_scenario(MvJson *json, const MvTrace *trace)
{
    write_fact(json, "collective", trace, "collective");
    write_fact(json, "algorithm", trace, "algorithm");
    write_fact(json, "topology", trace, "topology");
    mv_json_integer(json, "ranks", trace->n_ranks);
    mv_json_double(json, "root", mv_trace_number(trace, "root"));
    mv_json_double(json, "count", mv_trace_number(trace, "count"));
    write_fact(json, "type", trace, "type");
    write_fact(json, "op", trace, "op");
    write_fact(json, "source", trace, "source");
}

static void write_totals(MvJson *json, const MvTrace *trace)
{
    const MvTotals *totals = &trace->totals;

    mv_json_literal(json, "complete", trace->complete ? "true" : "false");
    mv_json_integer(json, "steps", totals->n_steps);
    mv_json_integer(json, "message_count", (int64_t)totals->n_messages);
    mv_json_integer(json, "bytes", (int64_t)totals->n_bytes);
    mv_json_double(json, "time", totals->time);
    mv_json_double(json, "host_crossings",
                   trace->hosts != NULL ? (double)totals->n_host_crossings : (double)NAN);
    mv_json_double(json, "switch_crossings",
                   mv_trace_knows_switches(trace) ? (double)totals->n_switch_crossings
                                                  : (double)NAN);
    if (mv_trace_fact(trace, "flat-algorithm") != NULL) {
        mv_json_double(json, "flat_host_crossings", mv_trace_number(trace, "flat-host-crossings"));
        mv_json_double(json, "flat_switch_crossings",
                       mv_trace_knows_switches(trace)
                           ? mv_trace_number(trace, "flat-switch-crossings")
                           : (double)NAN);
    }
}

/* Copies facts into an object, under their names less a prefix. */
static void write_numbers(MvJson *json, const MvTrace *trace, const char *prefix,
                          const char *const *names)
{
    for (; *names != NULL; names++) {
        g_autofree char *fact = g_strconcat(prefix, *names, NULL);

        mv_json_double(json, *names, mv_trace_number(trace, fact));
    }
}

static void write_measurement(MvJson *json, const MvTrace *trace)
{
    g_autofree char *failure = trace->complete ? NULL : mv_describe_failure(trace);

    mv_json_double(json, "time_from_last_entry", trace->totals.time - trace->totals.last_entry);
    mv_json_open(json, "timing", '{');
    mv_json_double(json, "repeat", mv_trace_number(trace, "repeat"));
    write_numbers(json, trace, "time-", (const char *[]){"min", "median", "spread", "max", NULL});
    mv_json_close(json, '}');
    mv_json_literal(json, "shared_cores",
                    mv_trace_fact_is(trace, "cores", "shared") ? "true" : "false");
    write_fact(json, "library", trace, "library");
    write_fact(json, "date", trace, "date");
    write_fact(json, "library_check", trace, "library-check");
    write_fact(json, "simulation_check", trace, "simulation-check");
    mv_json_string(json, "failure", failure);
}

static void write_messages(MvJson *json, const MvTrace *trace)
{
    static const char *const vias[MV_N_VIAS] = {"\"send\"", "\"write\"", "\"read\""};

    mv_json_open(json, "messages", '[');
    for (size_t i = 0; i < trace->messages.length; i++) {
        const MvMessage *message = mv_trace_message(trace, i);

        if (!mv_message_exists(message))
            continue;
        mv_json_open(json, NULL, '{');
        mv_json_integer(json, "step", message->step);
        mv_json_integer(json, "from", message->from);
        mv_json_integer(json, "to", message->to);
        mv_json_integer(json, "bytes", (int64_t)mv_message_bytes(trace, message));
        mv_json_double(json, "sent", message->sent);
        mv_json_double(json, "received", message->received);
        if (trace->measured || message->via != MV_VIA_SEND)
            mv_json_literal(json, "kind", vias[message->via]);
        if (message->role == MV_ROLE_SIGNAL || message->role == MV_ROLE_PROBED)
            mv_json_literal(json, "role",
                            message->role == MV_ROLE_SIGNAL ? "\"barrier\"" : "\"probed\"");
        mv_json_close(json, '}');
    }
    mv_json_close(json, ']');
}

/* JSON has no infinity, so an overflow is written as the string "inf", "-inf" or "nan". */
static void write_element(MvJson *json, MvElement type, const char *element, GString *text)
{
    mv_append_element(g_string_truncate(text, 0), type, element);
    if (type.type == MV_TYPE_STRING || !g_ascii_isdigit(text->str[text->len - 1]))
        mv_json_string(json, NULL, text->str);
    else
        mv_json_literal(json, NULL, text->str);
}

static void write_results(MvJson *json, const MvTrace *trace, const MvResults *results)
{
    g_autoptr(GString) text = g_string_new(NULL);
    MvElement type = trace->values.element;

    mv_json_open(json, "result", '[');
    for (int rank = 0; rank < trace->n_ranks; rank++) {
        uint32_t count = 0;
        const char *elements = mv_results_get(results, rank, &count);

        if (elements == NULL) {
            mv_json_literal(json, NULL, "null");
            continue;
        }
        mv_json_open(json, NULL, '[');
        for (size_t i = 0; i < count; i++)
            write_element(json, type, elements + i * type.size, text);
        mv_json_close(json, ']');
    }
    mv_json_close(json, ']');
}

static void write_names(MvJson *json, const char *key, const char **names, int n_ranks)
{
    if (names == NULL) {
        mv_json_literal(json, key, "null");
        return;
    }
    mv_json_open(json, key, '[');
    for (int rank = 0; rank < n_ranks; rank++)
        mv_json_string(json, NULL, names[rank]);
    mv_json_close(json, ']');
}

static void write_fates_and_log(MvJson *json, const MvTrace *trace)
{
    static const char *const fates[MV_N_FATES] = {"finished", "blocked", "failed", "missing"};
    g_autoptr(GArray) lines = mv_trace_log_lines(trace);

    mv_json_open(json, "states", '[');
    for (int rank = 0; rank < trace->n_ranks; rank++)
        mv_json_string(json, NULL, fates[mv_trace_rank(trace, rank)->fate]);
    mv_json_close(json, ']');

    mv_json_open(json, "log", '[');
    for (guint i = 0; i < lines->len; i++) {
        const MvLogLine *line = &g_array_index(lines, MvLogLine, i);

        mv_json_open(json, NULL, '{');
        mv_json_double(json, "rank", line->rank >= 0 ? line->rank : (double)NAN);
        mv_json_string(json, "host", line->host);
        mv_json_string(json, "text", line->text);
        mv_json_close(json, '}');
    }
    mv_json_close(json, ']');
}

bool mv_report_json(const MvTrace *trace, bool summary, GError **error)
{
    g_autoptr(MvResults) results = summary ? NULL : mv_results_new(trace, error);
    if (!summary && results == NULL)
        return false;

    MvJson json = mv_json_begin();
    mv_json_open(&json, NULL, '{');
    write_scenario(&json, trace);
    write_totals(&json, trace);
    if (trace->measured) {
        write_measurement(&json, trace);
    } else {
        mv_json_open(&json, "model", '{');
        write_fact(&json, "name", trace, "model");
        for (int i = MV_CHOICE_TS; i < MV_N_CHOICES; i++)
            if (mv_trace_fact(trace, mv_choices[i].key) != NULL)
                mv_json_double(&json, mv_choices[i].key, mv_trace_number(trace, mv_choices[i].key));
        mv_json_close(&json, '}');
        mv_json_double(&json, "congestion", mv_trace_number(trace, "congestion"));
        write_fact(&json, "formula", trace, "cost");
        mv_json_double(&json, "formula_time", mv_trace_formula_value(trace));
    }
    if (!summary) {
        write_messages(&json, trace);
        write_results(&json, trace, results);
        write_names(&json, "hosts", trace->hosts, trace->n_ranks);
        write_names(&json, "switches", trace->switches, trace->n_ranks);
        if (trace->measured)
            write_fates_and_log(&json, trace);
    }
    mv_json_close(&json, '}');
    mv_json_end(&json);
    return true;
}
