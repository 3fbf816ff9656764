/* One location in the memory of a rank, at some point among its actions. */
#pragma once

#include "traces/playback/playback.h"

typedef struct {
    int rank;
    uint32_t before; /* the index of the rank's next action */
    uint32_t buffer;
    uint32_t position;
} MvLocation;

static inline MvLocation mv_location(const MvPlayback *playback, int rank, MvMoment moment,
                                     uint32_t buffer, uint32_t position)
{
    return (MvLocation){rank, mv_playback_next_action(playback, rank, moment), buffer, position};
}

static inline bool mv_same_location(MvLocation a, MvLocation b)
{
    return a.rank == b.rank && a.buffer == b.buffer && a.position == b.position;
}

enum { MV_FROM_INPUT = -1, MV_NEVER_WRITTEN = -2 };

/* The last action that wrote a location, and which of its elements went there. */
typedef struct {
    int64_t action;
    uint32_t index;
} MvWrite;

MvWrite mv_last_write(const MvPlayback *playback, MvLocation location);

/* NULL if nothing is there, or the trace did not keep it. */
const char *mv_value_at(const MvPlayback *playback, MvLocation location, MvWrite write);

/* The locations that a write read: two for a combine, one for a copy or a message, or else none. */
int mv_write_operands(const MvPlayback *playback, MvWrite write, MvLocation operands[2]);
