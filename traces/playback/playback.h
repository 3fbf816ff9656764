/* A trace made ready for stepping: each rank's actions in order, and the values that they wrote.
 * It has no position of its own, so going back or jumping costs the same as going forward. */
#pragma once

#include "traces/model/samples.h"

typedef enum {
    MV_PHASE_IN_FLIGHT, /* The step's messages are on their way. */
    MV_PHASE_ARRIVED,   /* They have landed, and the local work is still to do. */
    MV_PHASE_DONE,
} MvPhase;

/* Step 0 is the start, and the step after the trace's last shows how each rank ended. */
typedef struct {
    int step;
    MvPhase phase;
} MvMoment;

typedef enum { MV_ACTION_SEND, MV_ACTION_RECEIVE, MV_ACTION_WORK } MvActionKind;

typedef struct {
    uint32_t kind : 2;
    uint32_t index : 30; /* of the message or the work */
} MvAction;

static inline MvAction mv_action(MvActionKind kind, size_t index)
{
    return (MvAction){kind & 3U, index & ((1U << 30) - 1)};
}

static inline int mv_action_step(const MvTrace *trace, MvAction action)
{
    return (int)(action.kind == MV_ACTION_WORK ? mv_trace_work(trace, action.index)->step
                                               : mv_trace_message(trace, action.index).step);
}

/* The steps at which a rank's situation changes. */
typedef struct {
    int first_data;
    int last_action;
    int stuck; /* if it did not finish */
} MvMilestones;

enum { MV_ACTIONS_IN_GROUP = 32, MV_BUSY_RANK_ACTIONS = 128 };

/* The positions in each buffer between which a group of actions writes. */
typedef struct {
    uint32_t start[MV_N_BUFFERS];
    uint32_t end[MV_N_BUFFERS];
} MvFootprint;

typedef struct MvCells MvCells;

typedef struct {
    MvTrace *trace;
    MvSamples samples;
    uint32_t *first_action; /* by rank; one more gives the total */
    MvAction *actions;
    MvFootprint *footprints; /* by group of actions; only of busy ranks, and NULL for a program */
    MvMilestones *milestones;
    uint32_t grain; /* Every range starts and ends on a multiple of this many elements. */
    MvCells *cells; /* or NULL; see cells.h */
} MvPlayback;

MvPlayback *mv_playback_new(MvTrace *trace, GCancellable *cancellable, GError **error);
void mv_playback_free(MvPlayback *playback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvPlayback, mv_playback_free)

static inline int mv_playback_end(const MvPlayback *playback)
{
    return playback->trace->last_step + 1;
}

static inline bool mv_is_busy_rank(const MvPlayback *playback, int rank)
{
    return playback->footprints != NULL &&
           playback->first_action[rank + 1] - playback->first_action[rank] > MV_BUSY_RANK_ACTIONS;
}

/* The range that an action wrote, or NULL. */
const MvRange *mv_action_target(const MvTrace *trace, MvAction action);

/* The index in `actions` of the first that the rank has not completed at this moment. */
uint32_t mv_playback_next_action(const MvPlayback *playback, int rank, MvMoment moment);
