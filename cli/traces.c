#include "traces.h"

#include <fcntl.h>
#include <unistd.h>

#include "terminal.h"

MvTrace *mv_load_operand(const MvOptions *options, guint operand, GError **error)
{
    g_autoptr(MvTrace) trace = mv_load_with_bar(options->operands[operand], error);

    return trace != NULL ? mv_options_choose_call(options, trace, error) : NULL;
}

char *mv_name_failed_trace(const char *what)
{
    char *name = g_strdup_printf("%s-failed-XXXXXX.mpiviz", what);
    int fd = g_mkstemp_full(name, O_WRONLY, 0666);

    if (fd >= 0)
        close(fd);
    return name;
}
