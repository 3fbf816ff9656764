/* Ranks that died on hosts with disks of their own could not send their files home. */
#pragma once

#include "launch.h"

/* Starts the job's command once more just to fetch what is missing. If that fails too, as it does
 * when a host is gone, it asks each known host by itself. */
void mv_fetch_files(const MvLaunch *failed, MvCommand *command, const MvScenario *const *scenarios);
