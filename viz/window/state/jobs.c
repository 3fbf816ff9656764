#include "viz/window/state/jobs.h"

#include <errno.h>

#include "algorithms/schedule.h"
#include "analysis/call-groups.h"
#include "base/safe-write.h"
#include "engine/launch/run.h"
#include "traces/files/trace-file.h"
#include "traces/model/call-view.h"
#include "traces/model/calls.h"
#include "viz/teaching/compared-trace.h"

void mv_job_clear(MvJob *job)
{
    g_clear_pointer(&job->result, mv_document_unref);
    g_clear_pointer(&job->scenario, mv_scenario_free);
    g_clear_pointer(&job->trace, mv_trace_unref);
    g_clear_pointer(&job->path, g_free);
    g_clear_pointer(&job->call_groups, g_array_unref);
    g_clear_pointer(&job->overview, mv_overview_unref);
    if (job->free_data != NULL)
        g_clear_pointer(&job->data, job->free_data);
}

/* If there is no trace, then `error` is already set. */
static bool make_result(MvJob *job, MvTrace *trace, const char *path, const MvProgress *progress,
                        GError **error)
{
    job->result = trace != NULL ? mv_document_new(trace, progress->cancellable, error) : NULL;
    if (job->result == NULL)
        return false;
    job->result->call_groups = g_steal_pointer(&job->call_groups);
    job->result->overview = g_steal_pointer(&job->overview);
    job->result->path = g_strdup(path);
    job->result->is_from_controls = job->is_from_controls;
    return true;
}

static bool simulate(MvJob *job, const MvProgress *progress, GError **error)
{
    g_autoptr(MvTrace) trace =
        mv_simulate(job->scenario, job->model, false, progress->cancellable, error);

    return make_result(job, trace, NULL, progress, error);
}

MvJob mv_job_simulate(MvScenario *scenario, MvCostModel model, bool is_from_controls)
{
    return (MvJob){.kind = MV_JOB_LOAD,
                   .work = simulate,
                   .scenario = scenario,
                   .model = model,
                   .is_from_controls = is_from_controls};
}

static bool view_call(MvJob *job, const MvProgress *progress, GError **error)
{
    int64_t n_calls = (int64_t)mv_trace_n_calls(job->trace);
    g_autoptr(MvTrace) trace = NULL;

    if (job->call < 0 || n_calls == 0)
        trace = mv_trace_ref(job->trace);
    else if (job->call < n_calls)
        trace = mv_call_view(job->trace, (uint32_t)job->call);
    else
        mv_fail(error, MV_ERROR_INPUT, _("There is no call %lld; choose from 1 to %lld."),
                (long long)job->call + 1, (long long)n_calls);
    return make_result(job, trace, job->path, progress, error);
}

MvJob mv_job_choose_call(const MvDocument *program, const char *path, int64_t call)
{
    return (MvJob){.kind = MV_JOB_LOAD,
                   .work = view_call,
                   .trace = mv_trace_ref(mv_trace_whole(program->playback->trace)),
                   .path = g_strdup(path),
                   .call_groups = g_array_ref(program->call_groups),
                   .overview = mv_overview_ref(program->overview),
                   .call = call};
}

static bool open_file(MvJob *job, const MvProgress *progress, GError **error)
{
    job->trace = mv_trace_load_with_progress(job->path, progress, error);
    if (job->trace == NULL || !mv_trace_lists_calls(job->trace))
        return make_result(job, job->trace, job->path, progress, error);
    job->call_groups = mv_group_calls(job->trace);
    job->overview = mv_overview_new(job->trace, NULL);
    if (job->call != MV_OPENING_CALL)
        return view_call(job, progress, error);

    job->call = mv_opening_call(job->trace);
    if (!view_call(job, progress, error))
        return false;
    job->result->opens_on_overview =
        job->result->overview != NULL && job->trace->metadata->checked == NULL;
    return true;
}

MvJob mv_job_open(const char *path, int64_t call)
{
    return (MvJob){.kind = MV_JOB_LOAD,
                   .work = open_file,
                   .path = g_canonicalize_filename(path, NULL),
                   .call = call};
}

static bool compare(MvJob *job, const MvProgress *progress, GError **error)
{
    const char *name = job->data;
    g_autoptr(MvTrace) trace = mv_load_compared_trace(job->trace, name, progress, error);

    if (!make_result(job, trace, NULL, progress, error))
        return false;
    job->result->difference = mv_find_difference(job->trace, trace);
    return true;
}

MvJob mv_job_compare(MvTrace *trace, const char *name)
{
    return (MvJob){.kind = MV_JOB_COMPARE,
                   .work = compare,
                   .trace = mv_trace_ref(trace),
                   .data = g_strdup(name),
                   .free_data = g_free};
}

static bool save(MvJob *job, const MvProgress *progress, GError **error)
{
    return mv_trace_save_as_named(mv_trace_whole(job->trace), job->path, NULL, error);
}

MvJob mv_job_save(MvTrace *trace, const char *path)
{
    return (MvJob){
        .kind = MV_JOB_SAVE, .work = save, .trace = mv_trace_ref(trace), .path = g_strdup(path)};
}

char *mv_name_run(const char *collective, int n_ranks, GError **error)
{
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "mpiviz", "runs", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F-%H%M%S-%f");

    if (g_mkdir_with_parents(folder, 0700) != 0) {
        mv_fail_to_write(error, folder, errno);
        return NULL;
    }
    return g_strdup_printf("%s/%s-%d-%.21s.mpiviz", folder, collective, n_ranks, time);
}

static MvTrace *run_and_save(const MvScenario *scenario, const char *path,
                             GCancellable *cancellable, GError **error)
{
    const MvRunOptions options = {
        .transport = scenario->algorithm->collective == MV_BLOCK_FETCH ? "rma" : "mpi"};
    g_autoptr(MvRun) run = mv_run_new(&options, path, error);
    g_autoptr(GPtrArray) traces = run != NULL
                                      ? mv_run_execute(run, (const MvScenario *[]){scenario, NULL},
                                                       cancellable, NULL, NULL, error)
                                      : NULL;

    if (traces == NULL || g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !mv_run_save(run, traces->pdata[0], path, error))
        return NULL;
    return mv_trace_ref(traces->pdata[0]);
}

static bool run_on_mpi(MvJob *job, const MvProgress *progress, GError **error)
{
    const MvScenario *scenario = job->scenario;
    g_autofree char *path = mv_name_run(scenario->collective->name, scenario->n_ranks, error);
    g_autoptr(MvTrace) trace =
        path != NULL ? run_and_save(scenario, path, progress->cancellable, error) : NULL;

    return make_result(job, trace, path, progress, error);
}

MvJob mv_job_run(MvScenario *scenario)
{
    return (MvJob){.kind = MV_JOB_RUN, .work = run_on_mpi, .scenario = scenario};
}
