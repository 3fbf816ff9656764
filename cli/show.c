/* mpiviz show */
#include "commands.h"
#include "options.h"
#include "report.h"
#include "trace-file.h"

bool mv_command_show(char **argv, GError **error)
{
    const MvUsage usage = {MV_OPTIONS_JSON | MV_OPTIONS_SUMMARY, "FILE", "mpiviz show a.mpiviz",
                           NULL};
    g_auto(MvOptions) options = {0};

    if (!mv_options_parse(&options, &usage, argv, error))
        return false;

    g_autoptr(MvTrace) trace = mv_trace_load(options.operands[0], error);
    return trace != NULL && mv_report(trace, options.json, options.summary, error);
}
