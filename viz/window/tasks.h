/* The work that the window does off its main thread. */
#pragma once

#include "playback.h"
#include "simulator.h"

typedef struct {
    MvPlayback *playback;
    GArray *call_groups; /* of a program, or NULL */
    char *path;          /* NULL for a simulation that has not been saved */
} MvLoaded;

void mv_loaded_free(MvLoaded *loaded);

/* Each takes over a GTask, and returns an MvLoaded through it. These two take over the scenario. */
void mv_task_simulate(GTask *task, MvScenario *scenario, MvCostModel model);
/* The trace goes into the user's data folder, so that it outlives the window. */
void mv_task_run(GTask *task, MvScenario *scenario);

/* `permille` is set atomically as an import goes on, and must outlive the task. */
void mv_task_open(GTask *task, const char *path, int *permille);
void mv_task_choose_call(GTask *task, const MvLoaded *program, int64_t call);

/* Returns the path. */
void mv_task_save(GTask *task, MvTrace *trace, const char *path);
