#include "engine/check/class/grading.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/programs.h"
#include "base/text.h"
#include "engine/check/class/sandbox.h"
#include "engine/launch/command.h"
#include "engine/launch/processes.h"

enum { POLL_MS = 100, MAX_HEARD_BYTES = 64 << 20, MAX_LOG_BYTES = 2000, MAX_USUAL_JOBS = 8 };

/* The grader keeps the limit for each case. This one is for a compiler or a grader that hangs. */
enum { BASE_SECONDS = 180, TIMEOUTS_A_CHECK = 12, SECONDS_TO_STOP = 20 };

typedef struct {
    MvGrading *grading;
    char *grader;
    int n_jobs;
    GMutex lock;
    guint next;     /* the submission that no thread has taken yet */
    int n_threads;  /* that have begun */
    double *shares; /* how far each thread is with its submission */
} Pool;

/* One run of the grader. */
typedef struct {
    Pool *pool;
    int slot;
    MvResult result;
    GString *pending;
    GString *log; /* what is no line of the grader's, such as bubblewrap's complaints */
    size_t n_heard;
} Job;

static void job_clear(Job *job)
{
    mv_result_clear(&job->result);
    g_string_free(job->pending, TRUE);
    g_string_free(job->log, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static Job new_job(Pool *pool, int slot)
{
    return (Job){pool, slot, {}, g_string_new(NULL), g_string_new(NULL)};
}

static void add_arguments(GPtrArray *command, const Job *job, const MvSubmission *submission)
{
    const MvAssignment *assignment = job->pool->grading->assignment;

    g_ptr_array_add(command, g_strdup_printf("share=%d/%d", job->slot, job->pool->n_jobs));
    for (int key = 0; key < MV_N_KEYS; key++)
        if (assignment->typed[key] != NULL)
            g_ptr_array_add(command, g_strdup_printf("%d=%s", key, assignment->typed[key]));
    for (guint i = 0; submission->paths->pdata[i] != NULL; i++) {
        g_ptr_array_add(command, g_strconcat("path=", submission->paths->pdata[i], NULL));
        g_ptr_array_add(command, g_strconcat("name=", submission->names->pdata[i], NULL));
    }
}

/* With no submission, the grader only shows that it can start. */
static GPtrArray *new_command(const Job *job, const MvSubmission *submission)
{
    const MvGrading *grading = job->pool->grading;
    g_autofree char *folder = g_path_get_dirname(submission != NULL ? submission->path : ".");
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);

    if (!grading->without_sandbox)
        mv_add_sandbox(command, submission, (const char *[]){folder, grading->reports, NULL});
    g_ptr_array_add(command, g_strdup(job->pool->grader));
    if (submission != NULL)
        add_arguments(command, job, submission);
    else
        g_ptr_array_add(command, g_strdup("probe"));
    g_ptr_array_add(command, NULL);
    return command;
}

/* The caller holds the lock. */
static void report_progress(Pool *pool)
{
    MvGrading *grading = pool->grading;
    double done = grading->n_done;

    for (int slot = 0; slot < pool->n_jobs; slot++)
        done += pool->shares[slot];
    if (grading->on_progress != NULL)
        grading->on_progress(grading, done / grading->submissions->len);
}

/* Returns false once the grader has ended. */
static bool listen_to(Job *job, int fd)
{
    char bytes[65536];
    ssize_t n =
        poll(&(struct pollfd){fd, POLLIN, 0}, 1, POLL_MS) > 0 ? read(fd, bytes, sizeof bytes) : -1;

    for (ssize_t i = 0; i < n; i++) {
        if (bytes[i] != '\n') {
            g_string_append_c(job->pending, bytes[i]);
            continue;
        }
        if (!mv_result_hear(&job->result, job->pending->str) && job->log->len < MAX_LOG_BYTES)
            g_string_append_printf(job->log, " %.*s", MAX_LOG_BYTES, job->pending->str);
        g_string_truncate(job->pending, 0);
    }
    job->n_heard += (size_t)MAX(n, 0);
    g_mutex_lock(&job->pool->lock);
    if (job->pool->shares[job->slot] != job->result.progress) {
        job->pool->shares[job->slot] = job->result.progress;
        report_progress(job->pool);
    }
    g_mutex_unlock(&job->pool->lock);
    return n != 0;
}

/* In a session of its own the grader misses Ctrl-C, and so is not taken for one that crashed. */
static void set_up_child(void *unused)
{
    setsid();
    dup2(STDOUT_FILENO, STDERR_FILENO);
    mv_end_with_parent();
}

/* A sandbox ends with all that is in it. Without one, the grader has to end its own job. */
static void stop(Job *job, GPid pid, int fd)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)SECONDS_TO_STOP * G_USEC_PER_SEC;

    kill(pid, SIGTERM);
    while (job->pool->grading->without_sandbox && g_get_monotonic_time() < deadline &&
           listen_to(job, fd))
        continue;
    kill(-pid, SIGKILL);
}

static bool run_grader(Job *job, const MvSubmission *submission, GError **error)
{
    const MvGrading *grading = job->pool->grading;
    g_autoptr(GPtrArray) command = new_command(job, submission);
    g_auto(GStrv) environment = mv_check_environment(!grading->without_sandbox);
    int seconds = BASE_SECONDS + TIMEOUTS_A_CHECK * grading->assignment->timeout;
    gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;
    bool is_running = true;
    GPid pid = 0;
    int fd = -1;

    if (!g_spawn_async_with_pipes(NULL, (char **)command->pdata, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_up_child,
                                  NULL, &pid, NULL, &fd, NULL, error))
        return false;
    while (is_running && !g_cancellable_is_cancelled(grading->cancellable) &&
           g_get_monotonic_time() < deadline && job->n_heard < MAX_HEARD_BYTES)
        is_running = listen_to(job, fd);
    if (is_running)
        stop(job, pid, fd);
    close(fd);
    waitpid(pid, NULL, 0);

    if (is_running && g_cancellable_is_cancelled(grading->cancellable))
        mv_result_clear(&job->result);
    else if (is_running && job->n_heard < MAX_HEARD_BYTES)
        mv_result_refuse(&job->result, _("The check was stopped after %d s."), seconds);
    else if (is_running || job->result.outcome == MV_UNFINISHED)
        mv_result_refuse(&job->result, _("The check ended with no verdict.%s"), job->log->str);
    return true;
}

static bool check_sandbox(Pool *pool, GError **error)
{
    g_auto(Job) job = new_job(pool, 0);
    g_autofree char *bubblewrap = g_find_program_in_path("bwrap");

    if (bubblewrap == NULL)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("Code is checked in a sandbox, which needs the program bwrap; install the "
                         "package bubblewrap, or add --no-sandbox if the code is your own."));
    return run_grader(&job, NULL, error) &&
           (job.result.outcome != MV_NOT_GRADED ||
            mv_fail(
                error, MV_ERROR_INPUT,
                _("No sandbox can start here (%s). It needs bubblewrap 0.8 and user namespaces, "
                  "which some systems turn off. Use another machine, or add --no-sandbox if the "
                  "code is your own."),
                g_strstrip(job.log->str)));
}

static void grade_one(Pool *pool, int slot, guint index)
{
    MvGrading *grading = pool->grading;
    const MvSubmission *submission = grading->submissions->pdata[index];
    g_auto(Job) job = new_job(pool, slot);
    g_autoptr(GError) error = NULL;

    if (submission->problem != NULL)
        mv_result_refuse(&job.result, "%s", submission->problem);
    else if (!run_grader(&job, submission, &error))
        mv_result_refuse(&job.result, "%s", error->message);
    if (job.result.outcome == MV_UNFINISHED)
        return;
    g_mutex_lock(&pool->lock);
    grading->results[index] = job.result;
    job.result = (MvResult){};
    grading->n_done++;
    pool->shares[slot] = 0;
    if (grading->on_result != NULL)
        grading->on_result(grading, index);
    report_progress(pool);
    g_mutex_unlock(&pool->lock);
}

static void *work(void *data)
{
    Pool *pool = data;
    int slot = g_atomic_int_add(&pool->n_threads, 1);

    for (guint index;
         !g_cancellable_is_cancelled(pool->grading->cancellable) &&
         (index = (guint)g_atomic_int_add(&pool->next, 1)) < pool->grading->submissions->len;)
        grade_one(pool, slot, index);
    return NULL;
}

bool mv_grade_all(MvGrading *grading, GError **error)
{
    g_autofree char *grader = mv_program_find("mpiviz-grader");
    int wanted =
        grading->n_jobs > 0 ? grading->n_jobs : MIN((int)g_get_num_processors(), MAX_USUAL_JOBS);
    int n_jobs = MIN(wanted, (int)grading->submissions->len);
    g_autofree double *shares = g_new0(double, (size_t)n_jobs);
    g_autofree GThread **threads = g_new0(GThread *, (size_t)n_jobs);
    Pool pool = {.grading = grading, .grader = grader, .n_jobs = n_jobs, .shares = shares};

    if (grader == NULL)
        return mv_fail_without_mpi(error);
    g_mutex_init(&pool.lock);

    bool can_start = grading->without_sandbox || check_sandbox(&pool, error);
    grading->results = g_new0(MvResult, grading->submissions->len);
    for (int i = 0; i < n_jobs && can_start; i++)
        threads[i] = g_thread_new("grading", work, &pool);
    for (int i = 0; i < n_jobs && can_start; i++)
        g_thread_join(threads[i]);
    g_mutex_clear(&pool.lock);
    return can_start;
}

void mv_grading_clear(MvGrading *grading)
{
    for (guint i = 0; grading->results != NULL && i < grading->submissions->len; i++)
        mv_result_clear(&grading->results[i]);
    g_clear_pointer(&grading->results, g_free);
}
