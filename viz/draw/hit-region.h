/* What a click on a figure can pick, and where. */
#pragma once

#include "traces/playback/locations.h"
#include "viz/draw/geometry.h"

/* What a click can pick. A value has its rank too. */
typedef struct {
    int rank;        /* or -1 */
    int64_t message; /* or -1 */
    bool is_value;
    MvLocation value;
} MvPick;

#define MV_NO_PICK ((MvPick){.rank = -1, .message = -1})

static inline MvPick mv_pick_rank(int rank)
{
    return (MvPick){.rank = rank, .message = -1};
}

static inline MvPick mv_pick_message(uint32_t message)
{
    return (MvPick){.rank = -1, .message = message};
}

static inline MvPick mv_pick_value(MvLocation value)
{
    return (MvPick){value.rank, -1, true, value};
}

/* A box, or a line, where something can be picked. */
typedef struct {
    MvPoint start;
    MvPoint end;
    bool is_line;
    MvPick pick;
} MvHitRegion;
