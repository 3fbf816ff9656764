/* Open MPI ends a rank whose call it refuses without running its exit handlers, and its message
 * may get lost with the job. So the rank notes the cause first. */
#pragma once

void mv_refusals_attach(void);
