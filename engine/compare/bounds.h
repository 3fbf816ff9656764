/* What no algorithm can beat, and how near one comes. docs/costs.md gives the reasons. */
#pragma once

#include <gio/gio.h>

#include "algorithms/scenario.h"

/* Both are NaN for a pattern whose partners depend on its data. */
typedef struct {
    double steps; /* if a rank sends one message and receives one in each step */
    double busiest_bytes;
} MvBounds;

/* The scenario's algorithm plays no part. */
MvBounds mv_lower_bounds(const MvScenario *scenario);

typedef struct {
    uint64_t busiest_bytes;  /* the most that one rank sends, or that one rank receives */
    uint32_t most_in_a_step; /* the same for the messages of one step */
} MvRankLoad;

/* Goes through every message, so check the size first. If cancelled, it gives a part. */
MvRankLoad mv_rank_load(const MvScenario *scenario, GCancellable *cancellable);
