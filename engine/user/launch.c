#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "journal.h"
#include "protocol.h"

enum {
    POLL_MS = 100,
    /* A launcher that is told to stop needs this long to stop its ranks. */
    GRACE_SECONDS = 10,
    START_UP_GRACE_SECONDS = 3,
    MAX_LOG_BYTES = 1 << 20,
};

typedef struct {
    MvLaunch *launch;
    GPid pid;
    struct pollfd pipes[2];
    GString *pending[2];
    bool shares_terminal;
    gint64 heard_at;
    gint64 cancelled_at;
    gint64 told_to_stop_at;
    int64_t heartbeat;
} Child;

static void store_data(MvLaunch *launch, char *line)
{
    int index = (int)g_ascii_strtoll(line, &line, 10);
    int rank = (int)g_ascii_strtoll(line, &line, 10);
    bool is_log = g_ascii_strtoll(line, &line, 10) != 0;
    g_autofree char *folder = mv_scenario_folder(launch->folder, index, launch->n_scenarios);
    g_autofree char *path = mv_rank_file_path(folder, rank, is_log);
    size_t size = 0;

    for (const char *hex = g_strchug(line); g_ascii_isxdigit(hex[0]) && g_ascii_isxdigit(hex[1]);
         hex += 2)
        line[size++] = (char)(g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]));

    g_mkdir_with_parents(folder, 0700);
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    errno = fd < 0 ? errno : ENOSPC; /* what a short write means */
    if (fd < 0 || write(fd, line, size) != (ssize_t)size)
        launch->write_error = errno;
    if (fd >= 0)
        close(fd);
}

/* A launcher may put a label before each line. */
static char *after(char *line, const char *mark)
{
    char *found = strstr(line, mark);

    return found != NULL ? found + strlen(mark) : NULL;
}

/* The end of a log says most about a failure. */
static void add_to_log(MvLaunch *launch, const char *text, size_t size)
{
    g_string_append_len(launch->log, text, (gssize)size);
    if (launch->log->len > 2 * MAX_LOG_BYTES)
        g_string_prepend(g_string_erase(launch->log, 0, (gssize)launch->log->len - MAX_LOG_BYTES),
                         "…");
}

static void note_away(MvLaunch *launch, char *line)
{
    launch->n_ranks = (int)g_ascii_strtoll(line, &line, 10);
    if (!g_ptr_array_find_with_equal_func(launch->away, g_strstrip(line), g_str_equal, NULL))
        g_ptr_array_add(launch->away, g_strdup(line));
}

static void hear_line(MvLaunch *launch, char *line)
{
    char *progress = after(line, MV_SAY_PROGRESS);
    char *data = after(line, MV_SAY_DATA);
    const char *refusal = after(line, MV_SAY_REFUSAL);

    if (progress != NULL) {
        long calls_made = (long)g_ascii_strtoll(progress, &progress, 10);

        launch->started = true;
        if (launch->progress != NULL)
            launch->progress(calls_made, (long)g_ascii_strtoll(progress, NULL, 10),
                             launch->progress_data);
    } else if (data != NULL) {
        store_data(launch, data);
    } else if (refusal != NULL) {
        if (launch->refusal == NULL)
            launch->refusal = g_strchomp(g_strdup(refusal));
    } else if (after(line, MV_SAY_TIMEOUT) != NULL) {
        launch->timed_out = true;
    } else if (after(line, MV_SAY_NO_WINDOW) != NULL) {
        launch->no_window = true;
    } else if (after(line, MV_SAY_AWAY) != NULL) {
        note_away(launch, after(line, MV_SAY_AWAY));
    } else if (after(line, MV_SAY_OTHER_JOB) != NULL) {
        launch->had_other_jobs = true;
    } else {
        add_to_log(launch, line, strlen(line));
        add_to_log(launch, "\n", 1);
    }
}

/* A reader that has gone must not cost the trace. */
static void pass_on(MvLaunch *launch, int fd, const char *text, size_t size)
{
    add_to_log(launch, text, size);
    for (ssize_t n = 0; size > 0; text += n, size -= (size_t)n) {
        poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        n = write(fd, text, size);
        if (n < 0 && errno != EINTR && errno != EAGAIN)
            return;
        n = MAX(n, 0);
    }
}

/* The user's output goes on as it comes, less the recorder's own lines on standard error. */
static void relay(Child *child, int index, bool has_ended)
{
    GString *pending = child->pending[index];
    size_t mark_size = strlen(MV_SAY_MARK);

    while (pending->len > 0) {
        char *mark = index == 1 ? memmem(pending->str, pending->len, MV_SAY_MARK, mark_size) : NULL;
        size_t plain = mark != NULL ? (size_t)(mark - pending->str) : pending->len;
        char *end = mark != NULL ? memchr(mark, '\n', pending->len - plain) : NULL;

        for (size_t n = 1; index == 1 && mark == NULL && n < mark_size && n <= pending->len; n++)
            if (memcmp(pending->str + pending->len - n, MV_SAY_MARK, n) == 0)
                plain = pending->len - n;
        plain = end == NULL && (has_ended || pending->len > MAX_LOG_BYTES) ? pending->len : plain;
        pass_on(child->launch, index == 1 ? STDERR_FILENO : STDOUT_FILENO, pending->str, plain);
        if (end != NULL) {
            *end = '\0';
            hear_line(child->launch, mark);
        }
        g_string_erase(pending, 0, end != NULL ? end + 1 - pending->str : (gssize)plain);
        if (end == NULL)
            break;
    }
}

static void read_pipe(Child *child, int index)
{
    GString *pending = child->pending[index];
    char bytes[65536];
    ssize_t n = read(child->pipes[index].fd, bytes, sizeof bytes);
    size_t used = 0;

    if (n > 0) {
        g_string_append_len(pending, bytes, n);
    } else if (n == 0 || errno != EINTR) {
        close(child->pipes[index].fd);
        child->pipes[index].fd = -1;
    }
    if (child->launch->is_users_own) {
        relay(child, index, n == 0);
        return;
    }
    if (pending->len > MAX_LOG_BYTES || (n == 0 && pending->len > 0))
        g_string_append_c(pending, '\n');
    for (char *end; (end = memchr(pending->str + used, '\n', pending->len - used)) != NULL;) {
        *end = '\0';
        if (strstr(pending->str + used, MV_SAY_MARK) != NULL)
            child->heard_at = g_get_monotonic_time();
        hear_line(child->launch, pending->str + used);
        used = (size_t)(end + 1 - pending->str);
    }
    g_string_erase(pending, 0, (gssize)used);
}

/* Returns whether there was anything to read. */
static bool listen_for(Child *child, int milliseconds)
{
    if (poll(child->pipes, 2, milliseconds) <= 0)
        return false;
    for (int i = 0; i < 2; i++)
        if (child->pipes[i].revents != 0)
            read_pipe(child, i);
    return true;
}

/* The user may have sent the ranks' output elsewhere; then only rank 0's file shows that it lives.
 */
static bool heart_has_beaten(Child *child)
{
    g_autofree char *folder =
        mv_scenario_folder(child->launch->folder, 0, child->launch->n_scenarios);
    g_autofree char *path = mv_rank_file_path(folder, 0, false);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    int64_t before = child->heartbeat;

    if (fd < 0)
        return false;
    if (pread(fd, &child->heartbeat, sizeof before, offsetof(MvJournalHeader, alive_at)) < 0)
        child->heartbeat = before;
    close(fd);
    return child->heartbeat != before;
}

/* The ranks of a run keep their own time limit; this one is for a launcher or a rank 0 that hangs.
 */
static bool is_overdue(Child *child, gint64 now)
{
    const MvLaunch *launch = child->launch;

    if (launch->is_users_own)
        return launch->options->timeout > 0 &&
               now - child->heard_at > (gint64)launch->options->timeout * G_USEC_PER_SEC;
    if (now - child->heard_at <= (mv_run_timeout(launch->options) + 2LL) * G_USEC_PER_SEC)
        return false;
    child->heard_at = heart_has_beaten(child) ? now : child->heard_at;
    return child->heard_at != now;
}

/* At a shared terminal the launcher has had Ctrl-C already, and gets time to act on it. */
static bool is_to_be_cancelled(Child *child, gint64 now)
{
    if (child->cancelled_at == 0 && g_cancellable_is_cancelled(child->launch->cancellable))
        child->cancelled_at = now;
    return child->cancelled_at != 0 &&
           (!child->shares_terminal ||
            now - child->cancelled_at > (gint64)START_UP_GRACE_SECONDS * G_USEC_PER_SEC);
}

/* A script would not pass a signal on to its launcher. */
static void signal_child(const Child *child, int number)
{
    kill(child->launch->is_users_own && !child->shares_terminal ? -child->pid : child->pid, number);
}

static void enforce_limits(Child *child)
{
    MvLaunch *launch = child->launch;
    gint64 now = g_get_monotonic_time();
    bool overdue = is_overdue(child, now);
    gint64 grace =
        (gint64)(launch->started ? GRACE_SECONDS : START_UP_GRACE_SECONDS) * G_USEC_PER_SEC;

    if (child->told_to_stop_at == 0 && (overdue || is_to_be_cancelled(child, now))) {
        launch->timed_out |= overdue;
        child->told_to_stop_at = now;
        signal_child(child, SIGTERM);
    } else if (child->told_to_stop_at != 0 && now - child->told_to_stop_at > grace) {
        signal_child(child, SIGKILL);
    }
}

/* A launcher that is stopping may outlive the script that started it. */
static void wait_for_output_to_end(Child *child)
{
    while (child->launch->is_users_own && child->told_to_stop_at != 0 && child->pipes[1].fd >= 0 &&
           g_get_monotonic_time() - child->told_to_stop_at < (gint64)GRACE_SECONDS * G_USEC_PER_SEC)
        listen_for(child, POLL_MS);
}

/* In a session of its own the launcher misses Ctrl-C, and is told to stop once, by us: a second
 * signal would make it quit without its ranks. */
static void set_up_child(void *own_session)
{
    if (own_session != NULL)
        setsid();
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
}

static bool spawn(Child *child, const MvCommand *command, GError **error)
{
    bool launched = child->launch->options->launched;
    bool is_users_own = child->launch->is_users_own;
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char **argv = g_new0(char *, command->arguments->len + 1);
    g_autoptr(GError) failure = NULL;

    memcpy(argv, command->arguments->pdata, command->arguments->len * sizeof *argv);
    for (guint i = 0; i < command->environment->len; i++) {
        g_auto(GStrv) pair = g_strsplit(command->environment->pdata[i], "=", 2);

        environment = g_environ_setenv(environment, pair[0], pair[1], TRUE);
    }
    /* A rank may talk to its process manager through an inherited descriptor. */
    if (g_spawn_async_with_pipes(
            NULL, argv, environment,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                (launched || is_users_own ? G_SPAWN_LEAVE_DESCRIPTORS_OPEN : 0) |
                (is_users_own ? G_SPAWN_CHILD_INHERITS_STDIN : 0),
            set_up_child, launched || child->shares_terminal ? NULL : child, &child->pid, NULL,
            &child->pipes[0].fd, &child->pipes[1].fd, &failure))
        return true;
    if (is_users_own)
        return mv_reject(error, _("%s; check the command after --."), failure->message);
    if (g_error_matches(failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return mv_reject(error,
                         _("Cannot find %s; install Open MPI (the package openmpi-bin) or load its "
                           "module, or name another launcher with --launcher."),
                         argv[0]);
    return mv_reject(error, _("%s; name another launcher with --launcher."), failure->message);
}

/* Leaves the child unreaped, so that its ID still names its process group. */
static bool has_exited(const Child *child)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

bool mv_launch(MvLaunch *launch, const MvCommand *command, GError **error)
{
    Child child = {
        .launch = launch,
        .pipes = {{.events = POLLIN}, {.events = POLLIN}},
        /* mpirun passes on what is typed only while it is in the terminal's foreground. */
        .shares_terminal = launch->is_users_own && isatty(STDIN_FILENO),
        .heard_at = g_get_monotonic_time(),
    };
    int status = -1;

    if (!spawn(&child, command, error))
        return false;
    launch->log = g_string_new(NULL);
    launch->away = g_ptr_array_new_with_free_func(g_free);
    launch->started |= launch->is_users_own;
    for (int i = 0; i < 2; i++)
        child.pending[i] = g_string_new(NULL);

    while (!has_exited(&child)) {
        listen_for(&child, child.pipes[0].fd >= 0 ? POLL_MS : 1);
        enforce_limits(&child);
    }
    wait_for_output_to_end(&child);
    if (!launch->options->launched && (!launch->is_users_own || child.told_to_stop_at != 0))
        kill(-child.pid, SIGKILL);
    waitpid(child.pid, &status, 0);
    while (listen_for(&child, 0))
        continue;

    for (int i = 0; i < 2; i++) {
        if (child.pipes[i].fd >= 0)
            close(child.pipes[i].fd);
        g_string_free(child.pending[i], TRUE);
    }
    launch->killed =
        WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL && child.told_to_stop_at == 0;
    launch->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    launch->succeeded = launch->status == 0;
    return true;
}

void mv_launch_clear(MvLaunch *launch)
{
    g_clear_pointer(&launch->refusal, g_free);
    g_clear_pointer(&launch->away, g_ptr_array_unref);
    if (launch->log != NULL)
        g_string_free(g_steal_pointer(&launch->log), TRUE);
}

/* mpirun and srun both name the first rank that they saw die. */
int mv_launch_suspect(const MvLaunch *launch)
{
    g_autoptr(GRegex) report =
        g_regex_new("process rank (\\d+) with PID|: task (\\d+): ", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (launch->options->launched)
        return launch->killed ? 0 : -1;
    if (launch->timed_out || g_cancellable_is_cancelled(launch->cancellable) ||
        !g_regex_match(report, launch->log->str, 0, &match))
        return -1;

    g_autofree char *rank = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
    return (int)g_ascii_strtoll(rank, NULL, 10);
}

void mv_launch_annotate(const MvLaunch *launch, MvTrace *trace)
{
    if (launch->log->len > 0)
        mv_trace_set_fact(trace, "log", launch->log->str);
    if (trace->complete)
        return;
    if (launch->timed_out)
        mv_trace_set_fact(trace, "ending", "timeout");
    else if (g_cancellable_is_cancelled(launch->cancellable) && !launch->options->launched)
        mv_trace_set_fact(trace, "ending", "interrupted");
    if (launch->refusal != NULL)
        mv_trace_set_fact(trace, "error", launch->refusal);
}
