/* Runs the checker under the recorder, and ends the job as soon as its fate is known. */
#include "engine/check/check.h"

#include "analysis/faults/hang.h"
#include "base/programs.h"
#include "engine/check/grade.h"
#include "engine/launch/record.h"
#include "traces/import/merge.h"

constexpr int64_t MAX_RECORDING_SIZE = 512 << 20;

/* A case takes milliseconds, so after this long it is worth a look at what the ranks are doing. */
enum { STILL_US = 150000, START_UP_SECONDS = 120 };

typedef struct {
    const MvCheckRequest *request;
    char *verdict_path;
    const char *folder;
    MvCallCounter progress;
    void *progress_data;
    bool has_begun;
    gint64 moved_at;
    gint64 next_look;
    size_t stuck_at; /* the length of the trace when all ranks were last seen stuck */
    bool gave_up;
} Watcher;

MvCheckRequest mv_check_request(const char *path, const MvForm *form)
{
    uint32_t ops = 1U << MV_OP_SUM | 1U << MV_OP_MIN | 1U << MV_OP_MAX | 1U << MV_OP_CONCAT;

    return (MvCheckRequest){
        path,
        NULL,
        form,
        {form->collective, form->uneven, 0xffff, (1U << MV_CHECK_FLOAT) - 1, ops},
        MV_DEFAULT_CHECK_TIMEOUT};
}

static void note_progress(long done, long total, void *data)
{
    Watcher *watcher = data;

    watcher->has_begun = true;
    watcher->moved_at = g_get_monotonic_time();
    watcher->next_look = watcher->moved_at + STILL_US;
    if (watcher->progress != NULL)
        watcher->progress(done, total, watcher->progress_data);
}

/* The ranks' files are not read in one instant, so the same state must be seen twice. */
static bool is_deadlocked(Watcher *watcher)
{
    g_autoptr(MvTrace) trace = mv_merge_folder(watcher->folder, -1, NULL);
    g_autoptr(GArray) waits = trace != NULL ? mv_find_waits(trace) : NULL;
    size_t before = watcher->stuck_at;

    watcher->stuck_at = 0;
    if (waits != NULL && mv_all_are_stuck(trace, waits)) {
        g_autoptr(MvTimeline) timeline = mv_timeline_new(trace);

        watcher->stuck_at = timeline->length;
    }
    return watcher->stuck_at != 0 && watcher->stuck_at == before;
}

static bool is_over(void *data)
{
    Watcher *watcher = data;
    gint64 now = g_get_monotonic_time();
    gint64 limit = watcher->has_begun ? watcher->request->timeout : START_UP_SECONDS;

    watcher->gave_up = now - watcher->moved_at > limit * G_USEC_PER_SEC;
    if (watcher->gave_up || !watcher->has_begun || now < watcher->next_look)
        return watcher->gave_up;
    if (g_file_test(watcher->verdict_path, G_FILE_TEST_EXISTS) || is_deadlocked(watcher))
        return true;
    watcher->next_look = 2 * g_get_monotonic_time() - now + STILL_US;
    return false;
}

static MvCommand *new_command(const MvCheckScope *scope, const char *folder, const MvModule *module,
                              GError **error)
{
    g_autofree char *checker = mv_program_find("mpiviz-checker");
    if (checker == NULL) {
        mv_fail_without_mpi(error);
        return NULL;
    }

    MvCommand *command = mv_command_new_empty();
    mv_command_add_launcher(command, &(MvRunOptions){}, (int)g_bit_storage(scope->sizes));
    mv_command_suggest(command, "OMPI_MCA_odls_base_sigkill_timeout", "0");
    mv_module_add_starter(module, command);
    g_ptr_array_add(command->arguments, g_steal_pointer(&checker));
    mv_command_add_setting(command, "folder", folder);
    mv_command_add_setting(command, "library", module->path);
    mv_write_number(mv_command_add_setting, command, "check", scope->collective);
    mv_write_number(mv_command_add_setting, command, "uneven", scope->uneven);
    mv_write_number(mv_command_add_setting, command, "sizes", (int64_t)scope->sizes);
    mv_write_number(mv_command_add_setting, command, "types", scope->types);
    mv_write_number(mv_command_add_setting, command, "ops", scope->ops);
    return command;
}

static MvGrade *run_and_grade(MvRun *run, Watcher *watcher, const MvCommand *command,
                              const char *function, GCancellable *cancellable, GError **error)
{
    const MvCheckRequest *request = watcher->request;
    const MvRecordOptions options = {.own_job = command,
                                     .progress = note_progress,
                                     .is_over = is_over,
                                     .data = watcher,
                                     .keeps_values = true,
                                     .calls_only = true,
                                     .max_size = MAX_RECORDING_SIZE};
    MvRecordOutcome outcome;

    watcher->moved_at = g_get_monotonic_time();

    g_autoptr(MvTrace) trace = mv_record(run, &options, cancellable, &outcome, error);
    if (trace == NULL || g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;

    g_autofree char *world_path = g_build_filename(watcher->folder, MV_WORLD_FILE, NULL);
    g_autofree char *verdict = NULL;
    g_file_get_contents(watcher->verdict_path, &verdict, NULL, NULL);
    return mv_grade(&(MvEvidence){request, function, trace, verdict, watcher->gave_up,
                                  g_file_test(world_path, G_FILE_TEST_EXISTS)},
                    error);
}

MvGrade *mv_check(const MvCheckRequest *request, GCancellable *cancellable, MvCallCounter progress,
                  void *progress_data, GError **error)
{
    const MvRunOptions options = {.timeout = G_MAXINT / 2};
    g_autofree MvCase *cases = NULL;
    if (mv_list_cases(&request->scope, &cases) == 0) {
        mv_fail(error, MV_ERROR_INPUT,
                _("No case has those types and operators; strings go with concat, and "
                  "numbers with the others."));
        return NULL;
    }

    g_autoptr(MvRun) run = mv_run_new(&options, NULL, error);
    if (run == NULL)
        return NULL;

    g_autoptr(MvModule) module =
        request->module != NULL
            ? NULL
            : mv_compile(&(MvCode){request->form, (const char *[]){request->path, NULL}, NULL,
                                   request->function, NULL, request->scope.types},
                         cancellable, error);
    const MvModule *code = request->module != NULL ? request->module : module;
    if (code == NULL)
        return NULL;

    g_autoptr(MvCommand) command = new_command(&request->scope, mv_run_folder(run), code, error);
    if (command == NULL)
        return NULL;

    g_autofree char *verdict_path = g_build_filename(mv_run_folder(run), MV_VERDICT_FILE, NULL);
    Watcher watcher = {
        request, verdict_path, mv_run_folder(run), progress, progress_data, false, 0, 0, 0, false};
    return run_and_grade(run, &watcher, command, code->function, cancellable, error);
}
