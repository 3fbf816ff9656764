#include "engine/check/job.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "algorithms/collectives.h"
#include "base/programs.h"
#include "base/safe-write.h"
#include "base/text.h"
#include "engine/check/grade-case.h"
#include "engine/launch/record.h"
#include "traces/import/slice.h"

constexpr int64_t MAX_RECORDING_SIZE = 1024 << 20;

enum { START_UP_SECONDS = 120 };

typedef struct {
    MvCheckJob *job;
    MvFindings *findings;
    MvBoard *board;
    size_t n_entries;
    uint32_t n_begun;
    gint64 moved_at;
} Watcher;

static void watcher_clear(Watcher *watcher)
{
    if (watcher->board != NULL)
        munmap(watcher->board, mv_board_size(watcher->n_entries));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watcher, watcher_clear)

static const MvCase *case_at(const Watcher *watcher, size_t index)
{
    return &g_array_index(watcher->job->cases, MvCase, index);
}

static bool write_board(Watcher *watcher, const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, MV_BOARD_FILE, NULL);
    size_t size = mv_board_size(watcher->n_entries);
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int failure = fd >= 0 ? posix_fallocate(fd, 0, (off_t)size) : errno;
    MvBoard *board =
        failure == 0 ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;

    failure = failure != 0 ? failure : errno;
    if (fd >= 0)
        close(fd);
    if (board == MAP_FAILED)
        return mv_fail_to_write(error, path, failure);
    board->collective = watcher->findings->contract.collective;
    board->uneven = watcher->findings->contract.uneven;
    board->is_patient = watcher->job->is_patient;
    board->usual_order = watcher->job->usual_order;
    board->n_entries = (uint32_t)watcher->n_entries;
    for (size_t i = 0; i < watcher->n_entries; i++) {
        board->entries[i].tried = *case_at(watcher, i);
        board->entries[i].tried.needs_choice &= !watcher->findings->has_choice;
    }
    watcher->board = board;
    return true;
}

/* The ranks end a case that blocks by themselves. This ends one that computes for ever. */
static bool is_over(void *data)
{
    Watcher *watcher = data;
    const MvBoard *board = watcher->board;
    gint64 now = g_get_monotonic_time();

    if (board->n_begun != watcher->n_begun) {
        watcher->n_begun = board->n_begun;
        watcher->moved_at = now;
        if (watcher->job->progress != NULL)
            watcher->job->progress(watcher->n_begun, (long)watcher->n_entries,
                                   watcher->job->progress_data);
    }

    gint64 limit = watcher->n_begun > 0 ? watcher->findings->timeout : START_UP_SECONDS;
    bool is_late = now - watcher->moved_at > limit * G_USEC_PER_SEC;
    watcher->job->timed_out = is_late && !board->is_over;
    return is_late || (board->is_over && board->cannot_finalize);
}

static MvCommand *new_command(const Watcher *watcher, const char *folder, GError **error)
{
    g_autofree char *checker = mv_program_find("mpiviz-checker");
    if (checker == NULL) {
        mv_fail_without_mpi(error);
        return NULL;
    }

    MvCommand *command = mv_command_new_empty();
    mv_command_add_launcher(command, &(MvRunOptions){},
                            case_at(watcher, watcher->n_entries - 1)->n_ranks);
    mv_command_suggest(command, "OMPI_MCA_odls_base_sigkill_timeout", "0");
    mv_module_add_starter(watcher->findings->module, command);
    g_ptr_array_add(command->arguments, g_steal_pointer(&checker));
    mv_command_add_setting(command, "folder", folder);
    mv_command_add_setting(command, "library", watcher->findings->module->path);
    return command;
}

/* One case as a trace */

typedef struct {
    const MvFindings *findings;
    const MvEntry *entry;
} Subject;

static bool has_labels(const MvContract *contract, const MvCase *tried)
{
    return tried->type == MV_CHECK_INT && tried->variant != MV_VARIANT_REPEATED &&
           (!mv_contract_has(contract, MV_TERM_OP) ||
            mv_case_sum_labels(contract->collective, tried).base != 0);
}

static void describe_case(MvMetadata *metadata, const void *data)
{
    const Subject *subject = data;
    const MvContract *contract = &subject->findings->contract;
    const MvCase *tried = &subject->entry->tried;

    mv_edit_rank_metadata(metadata, 0)->program =
        mv_metadata_keep(metadata, subject->findings->module->function);
    metadata->checked = mv_collectives[contract->collective].name;
    metadata->checked_root = tried->root >= 0 ? (double)tried->root : (double)NAN;
    metadata->labelled_count = has_labels(contract, tried) ? tried->count : 0;
    metadata->has_uneven_blocks = contract->uneven;
    for (int rank = 0; metadata->labelled_count > 0 && rank < tried->n_ranks; rank++) {
        const MvPart *part = &subject->entry->parts[rank];
        g_autoptr(GString) text = g_string_new(NULL);

        for (uint32_t i = 0; i < MIN(part->n_results, MV_RECORDED_ELEMENTS); i++)
            g_string_append_printf(text, i > 0 ? ":%d" : "%d", part->result[i]);
        if (part->state == MV_PART_RETURNED && text->len > 0)
            mv_edit_rank_metadata(metadata, rank)->result = mv_metadata_keep(metadata, text->str);
    }
}

static MvTrace *cut_case(const MvTimeline *timeline, const Subject *subject, GError **error)
{
    MvSlicePart parts[MV_MAX_CHECKED_RANKS];
    int n_ranks = subject->entry->tried.n_ranks;

    for (int rank = 0; rank < n_ranks; rank++) {
        const MvPart *part = &subject->entry->parts[rank];

        parts[rank] = (MvSlicePart){
            .first_call = part->first_call,
            .end_call = part->end_call > 0 || part->first_call == 0 ? part->end_call : UINT32_MAX,
            .fate = part->state == MV_PART_RETURNED ? MV_FATE_FINISHED
                    : part->state == MV_PART_FAILED ? MV_FATE_FAILED
                                                    : MV_FATE_BLOCKED,
            .is_inside = part->was_inside};
    }
    return mv_slice_timeline(timeline, n_ranks, parts, describe_case, subject, error);
}

/* Grading */

static bool all_have_begun(const MvEntry *entry)
{
    for (int rank = 0; rank < entry->tried.n_ranks; rank++)
        if (entry->parts[rank].first_call == 0)
            return false;
    return true;
}

/* The student's code could write on the board, so what serves as an index is not trusted. */
static MvEntry *read_entry(const Watcher *watcher, size_t index)
{
    MvEntry *entry = &watcher->board->entries[index];

    entry->tried = *case_at(watcher, index);
    entry->noticed.fault = MIN((unsigned)entry->noticed.fault, MV_N_FAULTS - 1U);
    entry->noticed.rank = CLAMP(entry->noticed.rank, 0, entry->tried.n_ranks - 1);
    return entry;
}

static bool was_tried(const MvCheckJob *job, const MvEntry *entry)
{
    return entry->state == MV_CASE_ENDED ||
           (entry->state == MV_CASE_STARTED &&
            (all_have_begun(entry) || job->timed_out || entry->noticed.fault != MV_FAULT_NONE));
}

static bool grade_cases(const Watcher *watcher, const MvTrace *trace, MvDebugInfo *lines,
                        GError **error)
{
    MvCheckJob *job = watcher->job;
    g_autoptr(MvTimeline) timeline = mv_timeline_new(trace);
    guint n_left = 0;

    for (size_t i = 0; i < watcher->n_entries; i++) {
        const MvEntry *entry = read_entry(watcher, i);
        bool is_done = entry->state == MV_CASE_SKIPPED;

        if (was_tried(job, entry)) {
            g_autoptr(MvTrace) slice =
                cut_case(timeline, &(Subject){watcher->findings, entry}, error);
            if (slice == NULL)
                return false;
            is_done =
                mv_grade_case(watcher->findings, &(MvEvidence){entry, slice, lines, job->timed_out,
                                                               watcher->board->is_patient});
            job->is_patient |= !is_done;
            job->ended_early = entry->state != MV_CASE_ENDED;
            job->last = entry->tried;
        }
        if (!is_done)
            g_array_index(job->cases, MvCase, n_left++) = entry->tried;
    }
    g_array_set_size(job->cases, n_left);
    return true;
}

static bool grade_job(const Watcher *watcher, const MvTrace *trace, GError **error)
{
    const MvMetadata *metadata = trace->metadata;
    MvBoard *board = watcher->board;

    if (trace->n_ranks != case_at(watcher, watcher->n_entries - 1)->n_ranks ||
        (board->entries[0].parts[0].first_call == 0 && board->entries[0].state != MV_CASE_SKIPPED))
        return mv_fail(error, MV_ERROR_FAILED, _("The job ended before its first case. %s"),
                       metadata->error != NULL ? metadata->error : mv_or_empty(metadata->log));
    for (int rank = 0; rank < trace->n_ranks && !watcher->job->timed_out; rank++)
        if (mv_rank_has_gap(metadata, rank))
            return mv_fail(error, MV_ERROR_FAILED,
                           _("The code makes too many MPI calls to follow; try smaller counts, "
                             "with --count."));
    if (board->used_world)
        mv_add_remark(
            watcher->findings->remarks,
            _("It uses MPI_COMM_WORLD instead of its communicator argument. It was graded "
              "on its algorithm, and would fail on any other communicator."));
    board->build_id[sizeof board->build_id - 1] = '\0';

    MvDebugInfo *lines = mv_debug_info_open(watcher->findings->module->path, board->build_id);
    bool is_graded = grade_cases(watcher, trace, lines, error);
    g_clear_pointer(&lines, mv_debug_info_free);
    return is_graded;
}

bool mv_run_check_job(MvCheckJob *job, MvFindings *findings, GError **error)
{
    const MvRunOptions run_options = {.timeout = G_MAXINT / 2};
    g_autoptr(MvRun) run = mv_run_new(&run_options, NULL, error);
    g_auto(Watcher) watcher = {job, findings, NULL, job->cases->len, 0, g_get_monotonic_time()};
    if (run == NULL || !write_board(&watcher, mv_run_folder(run), error))
        return false;

    g_autoptr(MvCommand) command = new_command(&watcher, mv_run_folder(run), error);
    const MvRecordOptions options = {.own_job = command,
                                     .is_over = is_over,
                                     .data = &watcher,
                                     .keeps_values = true,
                                     .calls_only = true,
                                     .max_size = MAX_RECORDING_SIZE};
    g_autoptr(MvTrace) trace =
        command != NULL ? mv_record(run, &options, job->cancellable, &(MvRecordOutcome){}, error)
                        : NULL;

    job->ended_early = false;
    return trace != NULL && !g_cancellable_set_error_if_cancelled(job->cancellable, error) &&
           grade_job(&watcher, trace, error);
}
