#include "fetch.h"

#include "journal.h"
#include "protocol.h"

enum { FETCH_SECONDS = 20 };

static bool has_all_files(const MvLaunch *launch, int n_ranks)
{
    g_autofree char *folder = mv_scenario_folder(launch->folder, 0, launch->n_scenarios);

    for (int rank = 0; rank < n_ranks; rank++) {
        g_autofree char *path = mv_rank_file_path(folder, rank, false);

        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return false;
    }
    return true;
}

static bool fetch(const MvLaunch *failed, MvCommand *command, const char *scope)
{
    MvRunOptions options = *failed->options;
    g_auto(MvLaunch) launch = {
        .options = &options, .folder = failed->folder, .n_scenarios = failed->n_scenarios};

    options.timeout = MIN(mv_run_timeout(&options), FETCH_SECONDS);
    mv_command_add_setting(command, "fetch", scope);
    return mv_launch(&launch, command, NULL) && launch.succeeded;
}

void mv_fetch_files(const MvLaunch *failed, MvCommand *command, const MvScenario *const *scenarios)
{
    if (has_all_files(failed, scenarios[0]->n_ranks) || fetch(failed, command, "job"))
        return;

    g_autoptr(GPtrArray) hosts = mv_run_hosts(failed->options);
    for (guint i = 0; i < hosts->len; i++) {
        g_autoptr(MvMachines) host = mv_machines_parse(hosts->pdata[i], NULL);
        MvRunOptions options = {
            .launcher = failed->options->launcher, .machines = host, .n_processes = 1};
        g_autoptr(MvCommand) alone = mv_command_new(&options, scenarios, failed->folder, NULL);

        fetch(failed, alone, "host");
    }
}
