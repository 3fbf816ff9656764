/* Runs a command to its end, and listens to what its ranks say. See protocol.h. */
#pragma once

#include "command.h"

/* Called on the launching thread, a few times a second. */
typedef void (*MvProgress)(long calls_made, long calls_in_all, void *data);

typedef struct {
    const MvRunOptions *options;
    const char *folder;
    int n_scenarios;
    GCancellable *cancellable;
    MvProgress progress;
    void *progress_data;

    /* What happened. */
    bool started; /* MPI came up. */
    bool succeeded;
    bool killed; /* by SIGKILL, and not ours */
    bool timed_out;
    bool no_window;
    char *refusal;
    int write_error; /* the errno of storing a rank's file */
    GString *log;    /* whatever else the launcher printed */
} MvLaunch;

/* Fails only if the command cannot be started. No process of it is left on return. */
bool mv_launch(MvLaunch *launch, const MvCommand *command, GError **error);
void mv_launch_clear(MvLaunch *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvLaunch, mv_launch_clear)
