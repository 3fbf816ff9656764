/* The command that starts a program under bubblewrap. The program sees the system's software and
 * the files that it is given, and can write only to folders in memory, which end with it. */
#pragma once

#include "engine/check/class/submissions.h"

/* Adds bubblewrap's words, up to the program's own. `submission` may be NULL. `hidden` are folders
 * that must stay out of sight even if they lie among the system's; they end with NULL. */
void mv_add_sandbox(GPtrArray *command, const MvSubmission *submission, const char *const *hidden);

/* The environment for a check, which keeps MPI on this host. One for a sandbox has none of the
 * user's own variables. */
GStrv mv_check_environment(bool is_sandboxed);
