/* One rank's buffers for one case, and its judgement of them afterwards. */
#pragma once

#include "engine/check/cases.h"
#include "engine/check/checker/elements.h"
#include "engine/check/checker/module-call.h"

/* A buffer with a guard on either side, where a write does no harm and can be found. */
typedef struct {
    char *memory;
    char *start;
    size_t size;
    size_t guard;
} MvGuarded;

typedef struct MvTrial {
    MvCase tried;
    MvCollectiveId collective;
    MvScenario scenario; /* only as far as shapes and origins need it */
    MvElements elements;
    int rank;
    size_t extent;
    MvShape shape;
    MvGuarded input;
    MvGuarded result;
    bool is_in_place; /* on this rank */
    int counts[MV_MAX_CHECKED_RANKS];
    uint32_t starts[MV_MAX_CHECKED_RANKS + 1]; /* as if the blocks were packed */
    int displacements[MV_MAX_CHECKED_RANKS];
    int uneven_buffer; /* the one that the displacements apply to on this rank, or -1 */
    int code;          /* that the call returned */
} MvTrial;

/* `repeat` counts the calls of a case from 0. Each has other values. */
void mv_trial_init(MvTrial *trial, MvCollectiveId collective, bool uneven, const MvCase *tried,
                   int rank, int repeat);
MvModuleCall mv_trial_call(MvTrial *trial, MPI_Comm comm);

/* Returns false if the address is in no guard. */
bool mv_trial_notice_access(const MvTrial *trial, const char *address, bool writes);

/* After the call, in this order. */
void mv_trial_lift_guards(const MvTrial *trial);
uint32_t mv_trial_note_result(const MvTrial *trial, int *first_elements); /* how many there are */
void mv_trial_judge(const MvTrial *trial);
void mv_trial_clear(MvTrial *trial);
