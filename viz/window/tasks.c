#include "tasks.h"

#include <errno.h>

#include "run.h"
#include "schedule.h"
#include "trace-file.h"

typedef struct {
    MvScenario *scenario;
    MvCostModel model;
    MvTrace *trace;
    char *path;
} Request;

void mv_loaded_free(MvLoaded *loaded)
{
    g_clear_pointer(&loaded->playback, mv_playback_free);
    g_free(loaded->path);
    g_free(loaded);
}

static void free_request(void *data)
{
    Request *request = data;

    g_clear_pointer(&request->scenario, mv_scenario_free);
    g_clear_pointer(&request->trace, mv_trace_unref);
    g_free(request->path);
    g_free(request);
}

/* The application waits for its tasks, so that closing the window leaves no job and no half file.
 */
static void release_application(void *application, GObject *task)
{
    g_idle_add_once((GSourceOnceFunc)g_application_release, application);
}

static void start(GTask *task, Request request, GTaskThreadFunc work)
{
    g_application_hold(g_application_get_default());
    g_object_weak_ref(G_OBJECT(task), release_application, g_application_get_default());
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), free_request);
    g_task_run_in_thread(task, work);
    g_object_unref(task);
}

/* Takes over the error, which is set if there is no trace. */
static void return_trace(GTask *task, MvTrace *trace, const char *path, GError *error)
{
    MvLoaded loaded = {NULL, NULL};

    if (trace != NULL)
        loaded.playback = mv_playback_new(trace, g_task_get_cancellable(task), &error);
    if (loaded.playback == NULL) {
        g_task_return_error(task, error);
        return;
    }
    loaded.path = g_strdup(path);
    g_task_return_pointer(task, g_memdup2(&loaded, sizeof loaded), (GDestroyNotify)mv_loaded_free);
}

static void simulate(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    GError *error = NULL;
    g_autoptr(MvTrace) trace = mv_simulate(((Request *)data)->scenario, ((Request *)data)->model,
                                           false, cancellable, &error);

    return_trace(task, trace, NULL, error);
}

static void open_file(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;
    g_autoptr(MvTrace) trace = mv_trace_load(request->path, &error);

    return_trace(task, trace, request->path, error);
}

static char *name_run(const MvScenario *scenario, GError **error)
{
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "mpiviz", "runs", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F-%H%M%S-%f");

    if (g_mkdir_with_parents(folder, 0700) != 0) {
        mv_reject_write(error, folder, errno);
        return NULL;
    }
    return g_strdup_printf("%s/%s-%d-%.21s.mpiviz", folder, scenario->collective->name,
                           scenario->n_ranks, time);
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

static void run_on_mpi(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const MvScenario *scenario = ((Request *)data)->scenario;
    GError *error = NULL;
    g_autofree char *path = name_run(scenario, &error);
    g_autoptr(MvTrace) trace =
        path != NULL ? run_and_save(scenario, path, cancellable, &error) : NULL;

    return_trace(task, trace, path, error);
}

static void save_file(GTask *task, void *source, void *data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;

    if (mv_trace_save(request->trace, request->path, &error))
        g_task_return_pointer(task, g_strdup(request->path), g_free);
    else
        g_task_return_error(task, error);
}

void mv_task_simulate(GTask *task, MvScenario *scenario, MvCostModel model)
{
    start(task, (Request){.scenario = scenario, .model = model}, simulate);
}

void mv_task_run(GTask *task, MvScenario *scenario)
{
    start(task, (Request){.scenario = scenario}, run_on_mpi);
}

void mv_task_open(GTask *task, const char *path)
{
    start(task, (Request){.path = g_canonicalize_filename(path, NULL)}, open_file);
}

void mv_task_save(GTask *task, MvTrace *trace, const char *path)
{
    start(task, (Request){.trace = mv_trace_ref(trace), .path = g_strdup(path)}, save_file);
}
