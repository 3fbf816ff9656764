/* mpiviz list */
#include <stdio.h>

#include "catalogue.h"
#include "commands.h"
#include "json.h"
#include "options.h"
#include "text.h"

static void list_as_json(void)
{
    MvJson json = mv_json_begin();

    mv_json_open(&json, NULL, '[');
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        mv_json_open(&json, NULL, '{');
        mv_json_string(&json, "collective", mv_collectives[(*entry)->collective].name);
        mv_json_string(&json, "name", (*entry)->name);
        mv_json_string(&json, "open_mpi", (*entry)->open_mpi);
        mv_json_string(&json, "topology", (*entry)->topology);
        mv_json_string(&json, "cost", (*entry)->cost);
        mv_json_string(&json, "description", (*entry)->description);
        mv_json_close(&json, '}');
    }
    mv_json_close(&json, ']');
    mv_json_end(&json);
}

static void list_as_text(bool summary)
{
    for (MvCollectiveId id = 0; id < MV_N_COLLECTIVES; id++) {
        printf("%s%s: %s\n", id > 0 ? "\n" : "", mv_collectives[id].name,
               _(mv_collectives[id].description));
        for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
            if ((*entry)->collective != id)
                continue;
            printf("  %-24s %s\n", (*entry)->name, (*entry)->cost);
            if (!summary)
                mv_print_paragraph(6, _((*entry)->description));
        }
    }
}

bool mv_command_list(char **argv, GError **error)
{
    const MvUsage usage = {MV_OPTIONS_JSON | MV_OPTIONS_SUMMARY, NULL, "mpiviz list --json", NULL};
    g_auto(MvOptions) options = {0};

    if (!mv_options_parse(&options, &usage, argv, error))
        return false;
    if (options.json)
        list_as_json();
    else
        list_as_text(options.summary);
    return true;
}
