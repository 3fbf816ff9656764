#include "tests/fuzz/tour.h"

#include <glib/gstdio.h>

#include "algorithms/walk.h"
#include "analysis/call-groups.h"
#include "analysis/difference.h"
#include "analysis/identify.h"
#include "analysis/site-changes.h"
#include "analysis/text/call-table.h"
#include "analysis/text/describe-difference.h"
#include "analysis/text/describe.h"
#include "analysis/text/explain.h"
#include "analysis/text/narrate.h"
#include "analysis/text/profile-table.h"
#include "base/safe-write.h"
#include "cli/report.h"
#include "tests/fuzz/harness.h"
#include "traces/files/csv.h"
#include "traces/files/trace-events.h"
#include "traces/files/trace-file.h"
#include "traces/model/call-view.h"
#include "traces/playback/contents.h"
#include "traces/playback/step-traffic.h"
#include "traces/profile/trace-profile.h"
#include "viz/teaching/describe-cost.h"
#include "viz/teaching/describe-message.h"
#include "viz/teaching/lineage.h"
#include "viz/teaching/prediction.h"
#include "viz/teaching/pseudocode.h"

enum { MAX_RANKS = 70, MAX_RECORDS = 300, MAX_BYTES = 1 << 18, MAX_CALLS = 2, MAX_VALUES = 8 };

static bool trace_is_small(const MvTrace *trace)
{
    uint64_t n_elements = 0;

    if (trace->n_ranks > MAX_RANKS || trace->last_step > MAX_RECORDS)
        return false;
    for (int rank = 0; rank < trace->n_ranks; rank++)
        n_elements += mv_shape_elements(&mv_trace_rank(trace, rank)->shape);
    return n_elements * trace->values.element.size <= MAX_BYTES;
}

MvTrace *simulate_if_small(const MvChoices *choices)
{
    GError *error = NULL;
    g_autoptr(MvScenario) scenario = mv_scenario_new(choices, &error);

    if (!check_outcome(scenario != NULL, &error) ||
        !check_outcome(mv_check_size(scenario, false, &error), &error))
        return NULL;

    MvSize size = mv_survey(scenario);
    if (scenario->n_ranks > MAX_RANKS || size.n_messages > MAX_RECORDS ||
        size.n_rounds > MAX_RECORDS)
        return NULL;

    MvTrace *trace = mv_simulate_choices(choices, false, NULL, &error);
    check_outcome(trace != NULL, &error);
    return trace;
}

static void check_lineage(MvLineage *lineage)
{
    check_text(g_strdup(lineage->text));
    mv_lineage_free(lineage);
}

static void tour_rank(const MvPlayback *playback, int rank, MvMoment moment)
{
    MvState state = mv_playback_state(playback, rank, moment);
    g_autoptr(GArray) locations = mv_playback_locations(playback, rank, moment, MAX_VALUES);

    check_text(mv_narrate_rank(playback, rank, moment, state, MV_LABELS_USUAL));
    if (!mv_trace_has_buffers(playback->trace))
        check_lineage(mv_trace_causes(playback, rank, moment));
    if (locations->len > 0)
        check_lineage(
            mv_trace_value(playback, g_array_index(locations, MvLocation, locations->len - 1)));
    if (moment.step <= playback->trace->last_step)
        g_array_unref(mv_step_queue(playback->trace, moment.step, rank));
}

static void tour_step(const MvPlayback *playback, int step)
{
    const MvTrace *trace = playback->trace;
    MvMoment moment = {step, (MvPhase)((step + 2) % 3)};
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(MvGuess));
    uint8_t states[MAX_RANKS];

    check_text(mv_narrate_heading(trace, step));
    check_text(mv_narrate_caption(playback, step));
    g_array_unref(mv_trace_code(trace, moment));
    mv_playback_states(playback, moment, states);
    for (int rank = step % 3; rank < trace->n_ranks; rank += 3)
        tour_rank(playback, rank, moment);
    if (step == 0 || step > trace->last_step)
        return;
    mv_toggle_guess(guesses, 0, trace->n_ranks - 1);
    check_text(mv_judge_guesses(playback, step, guesses));
    if (trace->first_message[step] < trace->first_message[step + 1])
        check_text(mv_describe_message(playback, trace->first_message[step]));
}

static void tour_playback(MvTrace *trace)
{
    GError *error = NULL;
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, &error);
    g_autofree char *path = harness_path("messages.csv");

    check_outcome(playback != NULL, &error);
    if (playback == NULL)
        return;
    for (int step = mv_playback_end(playback); step >= 0; step -= 1 + step / 4)
        tour_step(playback, step);
    g_assert_true(mv_write_csv(playback, -1, path, NULL, NULL));
    if (harness_is_thorough)
        tour_views(playback);
}

static void tour_answers(MvTrace *trace)
{
    g_autoptr(MvExplanation) explanation = mv_explain(trace);
    g_autoptr(MvDifference) difference = mv_find_difference(mv_trace_whole(trace), trace);

    for (guint i = 0; i < explanation->findings->len; i++)
        check_text(g_strdup(g_array_index(explanation->findings, MvFinding, i).text));
    check_text(mv_describe_difference(difference, mv_trace_whole(trace), trace));
    if (mv_trace_n_calls(trace) == 1) {
        MvTracedCall subject = mv_traced_call(trace, 0);

        g_array_unref(mv_identify(&subject, NULL, NULL));
        mv_time_call(&subject);
    }
}

static void tour_profile(const MvTrace *trace)
{
    const MvProfile *profile = mv_trace_profile(trace, NULL);
    if (profile == NULL)
        return;

    g_autoptr(GArray) changes =
        mv_find_site_changes((MvProfiledRun){trace, profile}, (MvProfiledRun){trace, profile});
    MvTextTable tables[] = {mv_tabulate_functions(trace, profile),
                            mv_tabulate_sites(trace, profile, SIZE_MAX),
                            mv_tabulate_loops(trace, profile, SIZE_MAX),
                            mv_tabulate_ranks(trace, profile, NULL, profile->ranks.length)};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (guint k = 0; k < tables[i].cells->len; k++)
            check_text(g_strdup(tables[i].cells->pdata[k]));
        mv_text_table_clear(&tables[i]);
    }

    g_autofree char *path = harness_path("events.json");
    mv_write_trace_events(trace, path, NULL, NULL);
}

static void tour_calls(MvTrace *trace)
{
    g_autoptr(GArray) groups = mv_group_calls(trace);
    size_t n_calls = mv_trace_n_calls(trace);

    tour_profile(trace);
    for (guint i = 0; i < groups->len; i++)
        for (MvCallColumn column = 0; column < MV_N_CALL_COLUMNS; column++)
            check_text(mv_call_cell(trace, &g_array_index(groups, MvCallGroup, i), column));
    for (size_t i = 0; i < MIN(n_calls, MAX_CALLS); i++) {
        size_t index = (mv_opening_call(trace) + i * (1 + trace->totals.n_bytes)) % n_calls;
        g_autoptr(MvTrace) call = mv_call_view(trace, (uint32_t)index);

        tour_trace(call);
    }
}

/* The library's own parser is not fuzzed, but this hands the importer whatever a trace can hold. */
static void tour_archive(const MvTrace *trace)
{
    g_autofree char *folder = harness_path("archive");
    g_autofree char *path = harness_path("archive/trace.otf2");
    GError *error = NULL;

    g_mkdir(folder, 0700);
    if (check_outcome(mv_trace_save_as_named(trace, path, NULL, &error), &error)) {
        g_autoptr(MvTrace) imported = mv_trace_load(path, &error);

        if (check_outcome(imported != NULL, &error))
            tour_answers(imported);
    }
    mv_empty_folder(folder);
}

/* What "mpiviz show" and "explain" print. */
static void tour_reports(MvTrace *trace)
{
    GError *error = NULL;
    bool summary = !trace_is_small(trace);

    check_outcome(mv_report_text(trace, summary, true, &error), &error);
    check_outcome(mv_report_json(trace, summary, &error), &error);
    check_text(mv_describe_outcome(trace));
    check_text(mv_describe_cost(trace));
    if (!summary)
        tour_answers(trace);
}

void tour_trace(MvTrace *trace)
{
    tour_reports(trace);
    if (!trace_is_small(trace))
        return;
    tour_playback(trace);
    if (harness_is_thorough && trace->whole == NULL)
        tour_archive(trace);
    if (mv_trace_lists_calls(trace))
        tour_calls(trace);
}

void tour_new_trace(MvTrace *trace)
{
    g_autofree char *path = harness_path("saved.mpiviz");
    GError *error = NULL;
    g_autoptr(MvTrace) loaded =
        mv_trace_save(trace, path, &error) ? mv_trace_load(path, &error) : NULL;

    g_assert_no_error(error);
    g_assert_nonnull(loaded);
    g_assert_true(loaded->complete == trace->complete);
    g_assert_cmpuint(loaded->totals.n_bytes, ==, trace->totals.n_bytes);
    (harness_is_thorough ? tour_trace : tour_reports)(trace);
}
