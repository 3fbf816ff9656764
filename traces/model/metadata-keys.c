#include "traces/model/metadata-keys.h"

#include <string.h>

#include "base/names.h"

#define SIGNAL_PREFIX "signal "
#define OMITTED_PREFIX "omitted."
#define UNRECORDED_PREFIX "unrecorded."

static const char *const ending_names[MV_N_ENDINGS] = {[MV_ENDED_BY_TIMEOUT] = "timeout",
                                                       [MV_ENDED_BY_USER] = "interrupted"};

/* A signal is written with its number. */
static const char *const stop_names[MV_N_STOPS] = {
    [MV_STOPPED_SILENTLY] = "silent",    [MV_STOPPED_BY_ERROR] = "error",
    [MV_STOPPED_BY_TIMEOUT] = "timeout", [MV_STOPPED_ORPHANED] = "orphaned",
    [MV_STOPPED_FROZEN] = "frozen",      [MV_STOPPED_BY_EXIT] = "exit",
    [MV_STOPPED_BY_ABORT] = "abort",
};

const char *const mv_cut_names[MV_N_CUTS] = {
    [MV_CUT_AT_LIMIT] = "limit",
    [MV_CUT_BY_DISK] = "disk",
    [MV_CUT_BY_DAMAGE] = "damage",
    [MV_CUT_WITH_FILE] = "file",
};

#define AT(member) .offset = offsetof(MvMetadata, member)
#define ONE_OF(names) names, G_N_ELEMENTS(names)
#define SAID_AS(word) (const char *const[]){word}, 1

static const MvField fields[] = {
    {"source", MV_FIELD_NAME, AT(source), ONE_OF(mv_source_names)},
    {"ranks", MV_FIELD_COUNT, AT(n_ranks)},
    {"congestion", MV_FIELD_REAL, AT(congestion)},
    {"flat-algorithm", MV_FIELD_TEXT, AT(flat_algorithm)},
    {"flat-host-crossings", MV_FIELD_REAL, AT(flat_host_crossings)},
    {"flat-switch-crossings", MV_FIELD_REAL, AT(flat_switch_crossings)},
    {"job", MV_FIELD_TEXT, AT(job)},
    {"library", MV_FIELD_TEXT, AT(library)},
    {"date", MV_FIELD_TEXT, AT(date)},
    {"log", MV_FIELD_TEXT, AT(log)},
    {"error", MV_FIELD_TEXT, AT(error)},
    {"cores", MV_FIELD_FLAG, AT(shares_cores), SAID_AS("shared")},
    {"ending", MV_FIELD_NAME, AT(ending), ONE_OF(ending_names)},
    {"call", MV_FIELD_COUNT, AT(shown_call)},
    {"repeat", MV_FIELD_REAL, AT(n_repeats)},
    {"time-min", MV_FIELD_REAL, AT(times.min)},
    {"time-median", MV_FIELD_REAL, AT(times.median)},
    {"time-max", MV_FIELD_REAL, AT(times.max)},
    {"time-spread", MV_FIELD_REAL, AT(times.spread)},
    {"library-min", MV_FIELD_REAL, AT(library_times.min)},
    {"library-median", MV_FIELD_REAL, AT(library_times.median)},
    {"library-max", MV_FIELD_REAL, AT(library_times.max)},
    {"library-spread", MV_FIELD_REAL, AT(library_times.spread)},
    {"library-check", MV_FIELD_NAME, AT(library_check), ONE_OF(mv_result_check_names)},
    {"reference", MV_FIELD_FLAG, AT(is_checked_by_definition), SAID_AS("definition")},
    {"simulation-check", MV_FIELD_NAME, AT(simulation_check), ONE_OF(mv_result_check_names)},
    {"writer", MV_FIELD_TEXT, AT(writer)},
    {"calls-only", MV_FIELD_NAME, AT(calls_only), ONE_OF(mv_obstacle_names)},
    {"payloads", MV_FIELD_FLAG, AT(has_payloads), SAID_AS("kept")},
    {"threads", MV_FIELD_FLAG, AT(has_threads), SAID_AS("several")},
    {"thread-level", MV_FIELD_FLAG, AT(allows_threads), SAID_AS("multiple")},
    {"io", MV_FIELD_FLAG, AT(has_unrecorded_io), SAID_AS("")},
    {"paused", MV_FIELD_FLAG, AT(was_paused), SAID_AS("yes")},
    {"recorded", MV_FIELD_FLAG, AT(was_recorded), SAID_AS("yes")},
    {"running", MV_FIELD_FLAG, AT(is_running), SAID_AS("yes")},
    {"modelled", MV_FIELD_FLAG, AT(is_modelled), SAID_AS("yes")},
    {"steps", MV_FIELD_FLAG, AT(has_stated_steps), SAID_AS("stated")},
    {"lone-probes", MV_FIELD_COUNT, AT(n_lone_probes)},
    {"clock-shift", MV_FIELD_COUNT, AT(clock_shift)},
    {"omitted.receives", MV_FIELD_COUNT, AT(n_omitted_receives)},
    {"omitted.collectives", MV_FIELD_COUNT, AT(n_omitted_collectives)},
    {"omitted.peers", MV_FIELD_COUNT, AT(n_omitted_peers)},
    {"checked", MV_FIELD_TEXT, AT(checked)},
    {"verdict", MV_FIELD_TEXT, AT(verdict)},
    {"checked-root", MV_FIELD_REAL, AT(checked_root)},
    {"labelled-count", MV_FIELD_COUNT, AT(labelled_count)},
    {"blocks", MV_FIELD_FLAG, AT(has_uneven_blocks), SAID_AS("uneven")},
    {0},
};

#undef AT
#define AT(member) .offset = offsetof(MvRankMetadata, member)

/* Each key is followed by a dot and the rank. */
static const MvField rank_fields[] = {
    {"host", MV_FIELD_TEXT, AT(host)},
    {"switch", MV_FIELD_TEXT, AT(switch_name)},
    {"program", MV_FIELD_TEXT, AT(program)},
    {"log", MV_FIELD_TEXT, AT(log)},
    {"error", MV_FIELD_TEXT, AT(error)},
    {"result", MV_FIELD_TEXT, AT(result)},
    {"stop", MV_FIELD_NAME, AT(stop), ONE_OF(stop_names)},
    {"cut", MV_FIELD_NAME, AT(cut), ONE_OF(mv_cut_names)},
    {"gap", MV_FIELD_FLAG, AT(has_gap), SAID_AS("yes")},
    {"alive", MV_FIELD_COUNT, AT(alive_until)},
    {"live-threads", MV_FIELD_COUNT, AT(n_threads)},
    {0},
};

typedef struct {
    MvMetadataWriter write;
    void *sink;
} Output;

/* Takes over both texts. */
static void write_pair(const Output *output, char *key, char *value)
{
    output->write(output->sink, key, value);
    g_free(key);
    g_free(value);
}

static gboolean write_omitted(void *function, void *n_calls, void *output)
{
    write_pair(output, g_strconcat(OMITTED_PREFIX, function, NULL),
               g_strdup_printf("%zu", GPOINTER_TO_SIZE(n_calls)));
    return FALSE;
}

static gboolean write_unrecorded(void *function, void *unused, void *output)
{
    write_pair(output, g_strconcat(UNRECORDED_PREFIX, function, NULL), g_strdup(""));
    return FALSE;
}

static void write_rank(const Output *output, int rank, const MvRankMetadata *own)
{
    char suffix[MV_NUMBER_TEXT_SIZE];

    g_snprintf(suffix, sizeof suffix, ".%d", rank);
    mv_fields_write(rank_fields, own, suffix, output->write, output->sink);
    if (own->stop == MV_STOPPED_BY_SIGNAL)
        write_pair(output, g_strconcat("stop", suffix, NULL),
                   g_strdup_printf(SIGNAL_PREFIX "%d", own->signal));
    if (own->clock.is_known)
        write_pair(output, g_strconcat("clock", suffix, NULL),
                   g_strdup_printf("%lld %lld %lld", (long long)own->clock.offset,
                                   (long long)own->clock.drift, (long long)own->clock.error));
}

void mv_metadata_write(const MvMetadata *metadata, MvMetadataWriter write, void *sink)
{
    Output output = {write, sink};
    MvScenarioInfo scenario = metadata->scenario;

    mv_fields_write(fields, metadata, "", write, sink);
    mv_unchoose(&scenario.choices, MV_TAKES(RANKS)); /* Every trace has written that already. */
    if (mv_source_is_catalogue(metadata->source))
        mv_scenario_info_write(&scenario, write, sink);
    g_tree_foreach(metadata->omitted_functions, write_omitted, &output);
    g_tree_foreach(metadata->unrecorded_functions, write_unrecorded, &output);
    for (int rank = 0; rank < metadata->n_ranks && g_hash_table_size(metadata->ranks) > 0; rank++)
        write_rank(&output, rank, mv_rank_metadata(metadata, rank));
}

static MvClockCorrection read_clock(const char *text)
{
    MvClockCorrection clock = {.is_known = true};
    char *rest = NULL;

    clock.offset = g_ascii_strtoll(text, &rest, 10);
    clock.drift = g_ascii_strtoll(rest, &rest, 10);
    clock.error = g_ascii_strtoll(rest, NULL, 10);
    return clock;
}

static void read_rank_pair(MvMetadata *metadata, const char *key, const char *value)
{
    const char *dot = strchr(key, '.');
    int64_t rank = 0;
    if (dot == NULL || !mv_parse_whole(key, dot + 1, 0, MV_MAX_RANKS - 1, &rank, NULL))
        return;

    const MvField *field = mv_field_find(rank_fields, key, (size_t)(dot - key));
    MvRankMetadata *own = mv_edit_rank_metadata(metadata, (int)rank);
    if (g_str_has_prefix(key, "clock.")) {
        own->clock = read_clock(value);
    } else if (g_str_has_prefix(key, "stop.") && g_str_has_prefix(value, SIGNAL_PREFIX)) {
        own->stop = MV_STOPPED_BY_SIGNAL;
        own->signal = (int)g_ascii_strtoll(value + strlen(SIGNAL_PREFIX), NULL, 10);
    } else if (field != NULL) {
        mv_field_read(field, own, value);
    }
}

void mv_metadata_read(MvMetadata *metadata, const char *key, const char *value)
{
    const MvField *field = mv_field_find(fields, key, strlen(key));
    const char *kept = mv_metadata_keep(metadata, value);

    if (field != NULL)
        mv_field_read(field, metadata, kept);
    else if (g_str_has_prefix(key, OMITTED_PREFIX))
        mv_metadata_omit_function(metadata, key + strlen(OMITTED_PREFIX),
                                  g_ascii_strtoll(kept, NULL, 10));
    else if (g_str_has_prefix(key, UNRECORDED_PREFIX))
        mv_metadata_add_unrecorded(metadata, key + strlen(UNRECORDED_PREFIX));
    else if (!mv_scenario_info_read(&metadata->scenario, key, kept))
        read_rank_pair(metadata, key, kept);
}
