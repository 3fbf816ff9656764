/* Carries out the student's MPI calls, after the recorder has noted them. */
#pragma once

void mv_referee_begin_case(void);

/* Whether this rank has surely completed all that it started. */
bool mv_referee_is_tidy(void);
