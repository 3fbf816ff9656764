/* What the launcher and the rank program say to each other.
 *
 * The launcher passes KEY=VALUE arguments: the settings, then each scenario's choices, starting
 * with its collective. Ranks answer with lines on standard output, which every MPI launcher
 * carries home, whether or not the hosts share a file system. */
#pragma once

#include "problem.h"

/* Rank 0 is alive, and has made so many calls of so many. */
#define MV_SAY_PROGRESS "@mpiviz-progress "
/* The job cannot run, for the reason in the sentence that follows. */
#define MV_SAY_REFUSAL "@mpiviz-refusal "
/* A wait passed the time limit. */
#define MV_SAY_TIMEOUT "@mpiviz-timeout"
/* MPI could not make a window with the components that it was allowed. */
#define MV_SAY_NO_WINDOW "@mpiviz-no-window"
/* A piece of a rank's file: the scenario's number, the rank, 1 for a log or 0, and hex digits. */
#define MV_SAY_DATA "@mpiviz-data "

/* A lone scenario has the job's folder to itself. The caller frees the name. */
static inline char *mv_scenario_folder(const char *job_folder, int index, int n_scenarios)
{
    return n_scenarios == 1 ? mv_format("%s", job_folder) : mv_format("%s/%d", job_folder, index);
}
