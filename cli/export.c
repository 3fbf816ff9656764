/* mpiviz export */
#include "archive.h"
#include "commands.h"
#include "options.h"
#include "trace-file.h"

bool mv_command_export(char **argv, GError **error)
{
    const MvUsage usage = {MV_OPTIONS_OUTPUT, "FILE", "mpiviz export a.mpiviz -o archive.otf2",
                           NULL};
    g_auto(MvOptions) options = {0};

    if (!mv_options_parse(&options, &usage, argv, error))
        return false;

    bool is_archive = options.output != NULL && g_str_has_suffix(options.output, ".otf2");
    if (options.output == NULL || (!is_archive && !g_str_has_suffix(options.output, ".mpiviz")))
        return mv_reject(error,
                         _("Export writes traces; name one with -o NAME.mpiviz or -o NAME.otf2."));

    g_autoptr(MvTrace) trace = mv_options_load(&options, error);
    return trace != NULL &&
           (is_archive ? mv_otf2_export : mv_trace_save)(trace, options.output, error);
}
