/* Where a step's messages get in each other's way: on shared links, and at one rank's port. */
#pragma once

#include "algorithms/machine/traffic.h"
#include "traces/model/trace.h"

/* Routes a simulated step through the trace's network. Returns false for a real run, whose network
 * is not known, and for a step too large to route while a user waits. Clear it in either case. */
bool mv_step_traffic(const MvTrace *trace, int step, MvTraffic *traffic);

/* The most messages of a step that use one link at once; at least 1. */
int mv_step_congestion(const MvTrace *trace, int step);

/* The same for a step that is routed already. */
int mv_highest_congestion(const MvTraffic *traffic);

/* The indices of a step's messages that read from a rank, in the order in which they completed. */
GArray *mv_step_queue(const MvTrace *trace, int step, int rank);
