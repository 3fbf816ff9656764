/* One rank's whole schedule, worked out before anything is timed.
 *
 * Its buffers lie in one arena, followed by staging space for the ranges that are not contiguous,
 * so a transport registers one region and only ever moves consecutive bytes. */
#pragma once

#include "schedule.h"

typedef struct {
    bool sending;
    bool staged;
    int peer;
    MvRange range;
    size_t offset; /* in the arena */
    size_t n_bytes;

    /* The other side's offset and index, once mv_plan_meet_peers has run. */
    uint64_t remote_offset;
    uint32_t remote_index;
} MvPlannedTransfer;

/* The transfers and the work with indices in [first, end). */
typedef struct {
    uint32_t step;
    uint32_t first_transfer;
    uint32_t end_transfer;
    uint32_t first_work;
    uint32_t end_work;
} MvPlannedRound;

typedef struct {
    const MvScenario *scenario;
    MvShape shape;
    MvMemory memory; /* The transport allocates its base, the arena. */
    size_t arena_size;
    MvPlannedTransfer *transfers;
    uint32_t n_transfers;
    uint32_t widest_round; /* the most transfers in one */
    MvWork *work;
    MvPlannedRound *rounds;
    uint32_t n_rounds;
} MvPlan;

void mv_plan_init(MvPlan *plan, const MvScenario *scenario, int rank);
void mv_plan_clear(MvPlan *plan);

/* Tells each transfer where its other side is, as one-sided transports need. All ranks call it. */
void mv_plan_meet_peers(MvPlan *plan);
