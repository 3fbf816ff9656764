/* mpiviz simulate */
#include "commands.h"
#include "options.h"
#include "report.h"
#include "trace-file.h"

bool mv_command_simulate(char **argv, GError **error)
{
    const MvUsage usage = {MV_OPTIONS_SCENARIO | MV_OPTIONS_OUTPUT | MV_OPTIONS_JSON |
                               MV_OPTIONS_SUMMARY,
                           "COLLECTIVE", "mpiviz simulate scatter -n 8 --root 5", NULL};
    g_auto(MvOptions) options = {0};
    MvCostModel model;

    if (!mv_options_parse(&options, &usage, argv, error) ||
        !mv_options_model(&options, &model, error))
        return false;

    g_autoptr(MvScenario) scenario = mv_options_scenario(&options, MV_DEFAULT_RANKS, error);
    if (scenario == NULL)
        return false;

    g_autoptr(MvTrace) trace =
        mv_simulate(scenario, model, options.summary && options.output == NULL, NULL, error);
    return trace != NULL &&
           (options.output == NULL || mv_trace_save(trace, options.output, error)) &&
           mv_report(trace, options.json, options.summary, error);
}
