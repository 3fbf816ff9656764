#include "engine/check/class/guard.h"

#include <linux/keyctl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/check/class/result.h"

enum { WATCH_US = 40000, BASE_THREADS = 64, THREADS_OF_A_RANK = 8, BACKSTOP_THREADS = 8192 };

void mv_take_share_of_cores(int share, int n_shares)
{
    cpu_set_t usable;
    cpu_set_t own;
    int n_seen = 0;

    if (sched_getaffinity(0, sizeof usable, &usable) != 0 || n_shares < 1)
        return;
    n_shares = MIN(n_shares, CPU_COUNT(&usable));
    CPU_ZERO(&own);
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &usable) && n_seen++ % n_shares == share % n_shares)
            CPU_SET(core, &own);
    sched_setaffinity(0, sizeof own, &own);
}

typedef struct {
    long threads;
    long pages;
} Usage;

/* The fields follow the program's name, which is in brackets and may hold anything. */
static void add_process(Usage *usage, const char *id)
{
    enum { THREADS = 18, RESIDENT_PAGES = 22 };
    g_autofree char *path = g_strconcat("/proc/", id, "/stat", NULL);
    g_autofree char *text = NULL;
    g_auto(GStrv) fields =
        g_file_get_contents(path, &text, NULL, NULL) && strrchr(text, ')') != NULL
            ? g_strsplit(strrchr(text, ')'), " ", RESIDENT_PAGES + 2)
            : NULL;

    if (fields != NULL && g_strv_length(fields) > RESIDENT_PAGES) {
        usage->threads += strtol(fields[THREADS], NULL, 10);
        usage->pages += strtol(fields[RESIDENT_PAGES], NULL, 10);
    }
}

static void check_usage(const MvAssignment *assignment)
{
    long most = BASE_THREADS + THREADS_OF_A_RANK * (long)g_bit_storage(assignment->contract.sizes);
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    g_auto(MvResult) result = {};
    Usage usage = {};

    for (const char *id;
         processes != NULL && usage.threads <= most && (id = g_dir_read_name(processes)) != NULL;)
        if (g_ascii_isdigit(*id))
            add_process(&usage, id);
    if (usage.threads > most)
        mv_result_refuse(&result,
                         _("The check was stopped, as it had more than %ld processes and threads."),
                         most);
    else if (usage.pages * sysconf(_SC_PAGESIZE) >> 20 > assignment->memory)
        mv_result_refuse(&result,
                         _("The check was stopped, as it used more than %d MiB of memory."),
                         assignment->memory);
    else
        return;
    kill(-1, SIGKILL); /* That is every other process of the sandbox. */
    putchar('\n');
    mv_result_print(&result);
    _exit(EXIT_FAILURE);
}

void mv_guard_sandbox(const MvAssignment *assignment)
{
    if (getpid() != 1)
        return;

    /* No debugger may attach, and the user's Kerberos tickets stay outside. */
    prctl(PR_SET_DUMPABLE, 0);
    syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){});
    setrlimit(RLIMIT_NPROC, &(struct rlimit){BACKSTOP_THREADS, BACKSTOP_THREADS});

    pid_t child = fork();
    while (child != 0) {
        pid_t ended = waitpid(-1, NULL, WNOHANG);

        if (ended == child || ended < 0)
            _exit(EXIT_SUCCESS);
        check_usage(assignment);
        if (ended == 0)
            usleep(WATCH_US);
    }
}
