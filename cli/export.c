/* mpiviz export */
#include "commands.h"
#include "options.h"
#include "trace-file.h"

bool mv_command_export(char **argv, GError **error)
{
    const MvUsage usage = {MV_OPTIONS_OUTPUT, "FILE",
                           "mpiviz export a.mpiviz.ranks-Xq3c1Z -o a.mpiviz", NULL};
    g_auto(MvOptions) options = {0};

    if (!mv_options_parse(&options, &usage, argv, error))
        return false;
    if (options.output == NULL || !g_str_has_suffix(options.output, ".mpiviz"))
        return mv_reject(error, _("Export writes trace files; name one with -o NAME.mpiviz."));

    g_autoptr(MvTrace) trace = mv_trace_load(options.operands[0], error);
    return trace != NULL && mv_trace_save(trace, options.output, error);
}
