/* Caps what the processes in a sandbox use. It needs Linux.
 *
 * The system's own limits do not serve: AddressSanitizer reserves terabytes of addresses, and the
 * limit on processes does not hold for root. So the sandbox's first process keeps watch. Nothing
 * in the sandbox can stop that process, and when it ends, the system ends all the others. */
#pragma once

#include "engine/check/class/assignment.h"

/* Keeps this process and its children on their share of the cores, such as share 0 of 2. Ranks
 * that spin would otherwise starve those of another submission. */
void mv_take_share_of_cores(int share, int n_shares);

/* If this process is the first of a sandbox, it stays to watch, and only a child returns. */
void mv_guard_sandbox(const MvAssignment *assignment);
