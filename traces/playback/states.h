/* What each rank is doing at a moment. */
#pragma once

#include "traces/playback/playback.h"

typedef enum {
    MV_STATE_WAITING,
    MV_STATE_HOLDING,
    MV_STATE_SENDING,
    MV_STATE_RECEIVING,
    MV_STATE_EXCHANGING,
    MV_STATE_COMBINING,
    MV_STATE_PROBING,
    MV_STATE_IN_BARRIER,
    MV_STATE_FINISHED,
    MV_STATE_BLOCKED,
    MV_STATE_FAILED,
    MV_STATE_MISSING,
    MV_STATE_ABSENT,
    MV_N_STATES
} MvState;

/* Translated. */
const char *mv_state_name(MvState state);

/* The state of a rank that also takes on a role, such as sending. */
MvState mv_state_with_role(MvState state, MvState role);

MvState mv_playback_state(const MvPlayback *playback, int rank, MvMoment moment);

/* Fills in one MvState a rank. */
void mv_playback_states(const MvPlayback *playback, MvMoment moment, uint8_t *states);
