#include "traces.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "terminal.h"
#include "trace-file.h"

MvTrace *mv_load_operand(const MvOptions *options, GError **error)
{
    g_autoptr(MvTrace) trace = mv_load_with_bar(options->operands[0], error);

    return trace != NULL ? mv_options_choose_call(options, trace, error) : NULL;
}

bool mv_save_whole(const MvTrace *trace, const char *path, GError **error)
{
    sigset_t endings;
    sigset_t before;

    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    sigaddset(&endings, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &endings, &before);

    bool is_saved = mv_trace_save_as_named(trace, path, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_saved;
}

char *mv_name_failed_trace(const char *what)
{
    char *name = g_strdup_printf("%s-failed-XXXXXX.mpiviz", what);
    int fd = g_mkstemp_full(name, O_WRONLY, 0666);

    if (fd >= 0)
        close(fd);
    return name;
}
