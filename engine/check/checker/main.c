/* mpiviz-checker: runs a user's collective over all cases, in one job, under the recorder. Its only
 * calls on MPI_COMM_WORLD are the splits at the start and an allreduce on each side of each case.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/i18n.h"
#include "base/memory.h"
#include "engine/check/checker/trial.h"
#include "engine/check/module-call.h"
#include "engine/protocol.h"
#include "engine/rank/job.h"
#include "engine/rank/say.h"
#include "engine/rank/watchdog.h"

enum { LATENESS_US = 100000 };

typedef void (*Caller)(MvModuleCall *call);

/* Handlers can reach only globals. */
static struct {
    MvJob job;
    char *verdict_path;
    size_t number; /* of the case */
    bool is_in_call;
    alignas(64) char stack[1 << 16];
} checker;

static void give_verdict(const char *word, const char *sentence)
{
    char line[1000];
    int length = snprintf(line, sizeof line, "%zu %s %.900s", checker.number, word, sentence);
    int fd = open(checker.verdict_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd >= 0 && write(fd, line, (size_t)length) < 0)
        unlink(checker.verdict_path);
    if (fd >= 0)
        close(fd);
}

/* The rank stays until the grader ends the job, so that the others get as far as they can. */
[[noreturn]] static void crash(const char *how, const char *detail)
{
    char verdict[768];

    snprintf(verdict, sizeof verdict, _("rank %d %s (%s)."), checker.job.rank, how, detail);
    give_verdict(MV_VERDICT_CRASH, verdict);
    for (;;)
        pause();
}

static void on_signal(int number)
{
    crash(checker.is_in_call ? _("crashed") : _("crashed after the call had damaged its memory"),
          strsignal(number));
}

static void on_mpi_error(MPI_Comm *comm, int *code, ...) // NOLINT: MPI's signature
{
    char text[MPI_MAX_ERROR_STRING];

    MPI_Error_string(*code, text, &(int){});
    crash(_("made a call that MPI refused"), text);
}

static void on_exit_call(void)
{
    if (checker.is_in_call)
        crash(_("ended the program"), "exit");
}

static void catch_failures(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    MPI_Errhandler handler;

    sigaltstack(&(stack_t){.ss_sp = checker.stack, .ss_size = sizeof checker.stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK},
                  NULL);
    atexit(on_exit_call);
    MPI_Comm_create_errhandler(on_mpi_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
}

/* The gravest fault on any rank, and of those the lowest rank's, as one number. */
static int agree_on(MvFault fault)
{
    int worst = (int)fault * MV_MAX_CHECKED_RANKS + MV_MAX_CHECKED_RANKS - 1 - checker.job.rank;
    int own = worst;

    MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return worst < MV_MAX_CHECKED_RANKS ? 0 : worst == own ? 1 : -1;
}

/* Returns the same library with its static variables as they start, as a job of a new size would
 * have them. */
static Caller load_code(void)
{
    static void *library;

    if (library != NULL)
        dlclose(library);
    library = dlopen(mv_job_setting(&checker.job, "library", ""), RTLD_NOW);
    if (library == NULL)
        mv_die(_("The compiled code does not load (%s); set MPICC to the compiler of the MPI that "
                 "MPIViz was built with."),
               dlerror());
    return __extension__(Caller) dlsym(library, "mpiviz_call");
}

static bool try_case(Caller call, const MvCheckScope *scope, const MvCase *tried, MPI_Comm comm)
{
    int rank = checker.job.rank;
    bool is_repeated = tried->variant == MV_VARIANT_REPEATED;
    bool is_terse = tried->variant == MV_VARIANT_TERSE && rank != tried->root;
    int n_repeats = comm == MPI_COMM_NULL ? 0 : is_repeated ? 2 : 1;
    MvFault fault = MV_FAULT_NONE;
    GError *error = NULL;
    MvTrial trials[2];

    if (is_repeated && rank == tried->n_ranks - 1)
        usleep(LATENESS_US);
    for (MvTrial *trial = trials; trial < trials + n_repeats; trial++) {
        mv_trial_init(trial, scope, tried, rank, (int)(trial - trials));
        checker.is_in_call = true;
        MPI_Datatype root_type = is_terse ? MPI_DATATYPE_NULL : trial->type;
        bool scatters = scope->collective == MV_SCATTER;
        MvModuleCall it = {trial->input.start,
                           trial->result.start,
                           trial->input.size,
                           trial->result.size,
                           trial->counts[rank],
                           trial->type,
                           is_terse && scatters ? 0 : trial->counts[rank],
                           scatters ? root_type : trial->type,
                           is_terse && !scatters ? 0 : trial->counts[rank],
                           scatters ? trial->type : root_type,
                           is_terse ? NULL : trial->counts,
                           is_terse ? NULL : trial->displacements,
                           trial->op,
                           tried->root,
                           comm};
        call(&it);
        if (it.used_world)
            close(creat(mv_format("%s/" MV_WORLD_FILE, mv_job_setting(&checker.job, "folder", ".")),
                        0600));
        if (*it.problem != '\0')
            crash(_("crashed"), it.problem);
        checker.is_in_call = false;
        fault = fault == MV_FAULT_NONE ? mv_trial_judge(trial, &error) : fault;
    }

    /* A message that was not waited for may still be reading the buffers until all have met. */
    int blame = agree_on(fault);
    if (blame > 0)
        give_verdict(MV_VERDICT_WRONG, mv_error_message(error));
    for (int repeat = 0; repeat < n_repeats && blame == 0; repeat++)
        mv_trial_clear(&trials[repeat]);
    return blame == 0;
}

static void try_all(const MvCheckScope *scope)
{
    Caller call = load_code();
    MPI_Comm comms[MV_MAX_CHECKED_RANKS + 1];
    MvCase *cases = NULL;
    size_t n_cases = mv_list_cases(scope, &cases);

    for (int size = 1; size <= checker.job.n_ranks; size++)
        if ((scope->sizes >> (size - 1) & 1) != 0)
            MPI_Comm_split(MPI_COMM_WORLD, checker.job.rank < size ? 0 : MPI_UNDEFINED, 0,
                           &comms[size]);
    agree_on(MV_FAULT_NONE);
    for (; checker.number < n_cases; checker.number++) {
        if (checker.job.rank == 0)
            mv_say(MV_SAY_PROGRESS "%zu %zu", checker.number, n_cases);
        if (checker.number > 0 &&
            cases[checker.number].n_ranks != cases[checker.number - 1].n_ranks)
            call = load_code();
        if (!try_case(call, scope, &cases[checker.number], comms[cases[checker.number].n_ranks]))
            break;
    }
    if (checker.number == n_cases)
        give_verdict(MV_VERDICT_PASSED, "");
    free(cases);
}

static void discard_output(void)
{
    int fd = open("/dev/null", O_WRONLY | O_CLOEXEC);

    if (fd >= 0)
        dup2(fd, STDOUT_FILENO);
}

int main(int argc, char **argv)
{
    MvJob *job = &checker.job;

    job->arguments = argv + 1;
    if (mv_job_setting(job, "library", NULL) == NULL) {
        fputs("mpiviz-checker is started by “mpiviz check”.\n", stderr);
        return 2;
    }
    mv_job_translate();
    mv_job_prepare();
    mv_say_through(STDOUT_FILENO);
    discard_output();
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &job->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job->n_ranks);

    const MvCheckScope scope = {
        (MvCollectiveId)mv_job_number(job, "check", 0), mv_job_number(job, "uneven", 0) != 0,
        (uint64_t)mv_job_number(job, "sizes", 0), (uint32_t)mv_job_number(job, "types", 0),
        (uint32_t)mv_job_number(job, "ops", 0)};
    checker.verdict_path = mv_format("%s/" MV_VERDICT_FILE, mv_job_setting(job, "folder", "."));
    catch_failures();
    try_all(&scope);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
