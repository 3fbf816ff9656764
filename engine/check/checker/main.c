/* mpiviz-checker: tries a student's collective on the cases of the board, in one job, under the
 * recorder. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/i18n.h"
#include "base/memory.h"
#include "engine/check/checker/checker.h"
#include "engine/check/checker/crashes.h"
#include "engine/check/checker/history.h"
#include "engine/check/checker/memory-errors.h"
#include "engine/check/checker/notice.h"
#include "engine/check/checker/pace.h"
#include "engine/check/checker/pending.h"
#include "engine/check/checker/referee.h"
#include "engine/check/checker/trial.h"
#include "engine/protocol.h"
#include "engine/rank/job.h"
#include "engine/rank/say.h"
#include "engine/rank/watchdog.h"
#include "engine/record/site-modules.h"

/* Each call that is given up keeps its part of the stack. */
enum { MAX_STACK_BYTES = 3 << 20 };

MvChecker mv_checker;

static MvJob job;
static const char *stack_top;
static void (*student)(MvModuleCall *call);
static MvTrial trials[2];
static int n_trials;

/* Gives the library its static variables as they start, as a new job would have them. */
static void load_code(void)
{
    static void *library;

    if (library != NULL)
        dlclose(library);
    library = dlopen(mv_job_setting(&job, "library", ""), RTLD_NOW);
    if (library == NULL)
        mv_die(_("The compiled code does not load (%s); set MPICC to the compiler of the MPI that "
                 "MPIViz was built with."),
               dlerror());
    *(void **)&student = dlsym(library, "mpiviz_call");

    const MvModule *module = mv_find_module((uintptr_t)student);
    mv_checker.code_offset = module->load_offset;
    if (mv_checker.rank == 0)
        snprintf(mv_checker.board->build_id, sizeof mv_checker.board->build_id, "%s",
                 module->build_id);
}

/* What an earlier case has left over stays on its own communicator. */
static void start_afresh(int n_ranks)
{
    MPI_Group world;
    MPI_Group group;

    mv_pace_yield_in_library(true);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_range_incl(world, 1, (int[][3]){{0, n_ranks - 1, 1}}, &group);
    MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &mv_checker.comm);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    mv_pace_yield_in_library(false);
    load_code();
    mv_catch_mpi_errors(mv_checker.comm);
}

/* Ends the recorder's polling loops with a call that does nothing. Returns how many rank calls
 * there are with it. */
static uint32_t mark_border(void)
{
    MPI_Wait(&(MPI_Request){MPI_REQUEST_NULL}, MPI_STATUS_IGNORE);
    return (uint32_t)mv_checker.recorded->rank_call;
}

static MvPart *own_part(void)
{
    return &mv_checker.entry->parts[mv_checker.rank];
}

/* A request that was not waited for may use the buffers at any later time. */
static void end_case(MvPartState state)
{
    MvEntry *entry = mv_checker.entry;
    bool is_tidy = state == MV_PART_RETURNED && mv_referee_is_tidy();

    own_part()->was_inside = mv_checker.recorded->is_inside;
    mv_checker.is_in_call = mv_checker.must_give_up = mv_checker.recorded->is_inside = false;
    mv_pending_clear();
    own_part()->end_call = mark_border() - 1;
    own_part()->state = state;

    mv_checker.recorded->is_inside = true; /* The checker's own polls are not recorded. */
    if (!is_tidy)
        entry->is_untidy = true;
    for (int i = 0; i < n_trials; i++)
        mv_trial_lift_guards(&trials[i]);
    own_part()->n_results = mv_trial_note_result(&trials[0], own_part()->result);
    for (int i = 0; i < n_trials && state == MV_PART_RETURNED; i++)
        mv_trial_judge(&trials[i]);
    mv_pace_stop(is_tidy);
    if (entry->n_unreceived != 0)
        entry->is_untidy = true;
    mv_checker.recorded->is_inside = false;

    for (int i = 0; i < n_trials && is_tidy; i++)
        mv_trial_clear(&trials[i]);
    if (++entry->n_judged == (uint32_t)entry->tried.n_ranks)
        mv_wake(&entry->n_judged);
}

static void enter_late(const MvEntry *entry)
{
    mv_checker.recorded->is_inside = true;
    mv_pace_take_turn(1);
    mv_checker.recorded->is_inside = false;
    for (int rank = 0; rank < entry->tried.n_ranks; rank++)
        if (entry->parts[rank].state == MV_PART_RETURNED)
            mv_notice(MV_FAULT_LEFT_EARLY, NULL, _("rank %d can leave before rank %d has entered."),
                      rank, mv_checker.rank);
}

static void call_student(MvTrial *trial)
{
    MvModuleCall call = mv_trial_call(trial, mv_checker.comm);

    mv_checker.trial = trial;
    mv_checker.extent = trial->extent;
    mv_checker.is_in_call = true;
    student(&call);
    trial->code = call.code;
    mv_checker.is_in_call = false;
    if (call.used_world)
        mv_checker.board->used_world = true;
    if (*call.problem != '\0') {
        MvNoticed noticed = {MV_FAULT_CRASH, mv_checker.rank, .line = call.problem_line,
                             .place = mv_checker.last_throw};

        snprintf(noticed.text, sizeof noticed.text,
                 _("rank %d did not catch an exception: %.300s."), mv_checker.rank, call.problem);
        mv_post_notice(&noticed);
        mv_checker.must_give_up = true;
    }
}

static void try_case(MvEntry *entry)
{
    sigjmp_buf after_signal;

    mv_checker.entry = entry;
    if (entry->starts_afresh)
        start_afresh(entry->tried.n_ranks);
    n_trials = entry->tried.variant == MV_VARIANT_REPEATED ? 2 : 1;
    for (int i = 0; i < n_trials; i++)
        mv_trial_init(&trials[i], mv_checker.board->collective, mv_checker.board->uneven,
                      &entry->tried, mv_checker.rank, i);
    mv_referee_begin_case();
    own_part()->first_call = mark_border();
    if (entry->tried.variant == MV_VARIANT_LATE && entry->tried.seed == mv_checker.rank)
        enter_late(entry);
    mv_checker.after_signal = &after_signal;
    if (sigsetjmp(after_signal, false) != 0)
        mv_checker.must_give_up = true;
    for (int i = 0; i < n_trials && !mv_checker.must_give_up; i++)
        call_student(&trials[i]);
    end_case(mv_checker.must_give_up ? MV_PART_FAILED : MV_PART_RETURNED);
}

/* Rank 0 has a part in every case, so it decides how the next one starts. */
static void announce(MvEntry *entry)
{
    static MvHistory history;
    MvEntry *last = mv_checker.entry;
    MvBoard *board = mv_checker.board;

    if (last != NULL && last->state != MV_CASE_ENDED) {
        mv_await(&last->n_judged, (uint32_t)last->tried.n_ranks);
        last->state = MV_CASE_ENDED;
        mv_history_add(&history, last);
        if (last->is_untidy)
            board->cannot_finalize = true;
    }
    if (entry == board->entries + board->n_entries) {
        board->is_over = true;
        return;
    }
    board->n_begun++;
    entry->starts_afresh =
        last == NULL || last->is_untidy || last->tried.n_ranks != entry->tried.n_ranks;
    entry->state = mv_is_worth_trying(&history, &entry->tried) ? MV_CASE_STARTED : MV_CASE_SKIPPED;
    mv_wake(&entry->state);
}

[[noreturn]] static void wait_to_be_ended(void)
{
    for (;;)
        pause();
}

[[noreturn]] static void try_from(MvEntry *entry)
{
    MvBoard *board = mv_checker.board;

    for (; entry < board->entries + board->n_entries; entry++) {
        if (mv_checker.rank == 0)
            announce(entry);
        if (mv_checker.rank >= entry->tried.n_ranks)
            continue;
        mv_await(&entry->state, MV_CASE_SKIPPED);
        if (entry->state != MV_CASE_SKIPPED)
            try_case(entry);
    }
    if (mv_checker.rank == 0)
        announce(entry);
    mv_pace_yield_in_library(true);
    MPI_Finalize();
    _Exit(EXIT_SUCCESS);
}

void mv_end_job(void)
{
    own_part()->state = MV_PART_FAILED;
    mv_checker.board->cannot_finalize = mv_checker.board->is_over = true;
    wait_to_be_ended();
}

/* To jump out would corrupt an interpreter, and would free buffers that the library still uses. */
void mv_give_up(MvPartState state)
{
    if (!mv_checker.is_in_call)
        mv_end_job();
    mv_pace_yield_in_library(false);
    end_case(state);
    if (stack_top - (const char *)__builtin_frame_address(0) > MAX_STACK_BYTES) {
        mv_checker.board->cannot_finalize = mv_checker.board->is_over = true;
        wait_to_be_ended();
    }
    try_from(mv_checker.entry + 1);
}

static MvBoard *open_board(void)
{
    char *path = mv_format("%s/" MV_BOARD_FILE, mv_job_setting(&job, "folder", "."));
    int fd = open(path, O_RDWR | O_CLOEXEC);
    struct stat status;
    void *board =
        fd >= 0 && fstat(fd, &status) == 0
            ? mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
            : MAP_FAILED;

    mv_checker.recorded = dlsym(RTLD_DEFAULT, "mpiviz_thread");
    if (board == MAP_FAILED || mv_checker.recorded == NULL) {
        fputs("mpiviz-checker is started by “mpiviz check”.\n", stderr);
        _Exit(2);
    }
    close(fd);
    free(path);
    return board;
}

static void discard_output(void)
{
    int fd = open("/dev/null", O_WRONLY | O_CLOEXEC);

    if (fd >= 0) {
        dup2(fd, STDOUT_FILENO);
        dup2(fd, STDERR_FILENO);
    }
}

int main(int argc, char **argv)
{
    job.arguments = argv + 1;
    stack_top = __builtin_frame_address(0);
    mv_checker.board = open_board();
    mv_job_translate();
    setenv("OMPI_MCA_mpi_yield_when_idle", "1", true);
    mv_pace_yield_in_library(true);
    MPI_Init(&argc, &argv);
    mv_pace_yield_in_library(false);
    MPI_Comm_rank(MPI_COMM_WORLD, &mv_checker.rank);
    mv_say_through(STDOUT_FILENO);
    if (mv_checker.rank == 0)
        mv_say(MV_SAY_PROGRESS "0 %u", mv_checker.board->n_entries);
    discard_output();
    mv_catch_crashes();
    mv_catch_memory_errors();
    try_from(mv_checker.board->entries);
}
