/* The board is a file that all ranks of a check map into memory. The grader writes the cases on it,
 * and the ranks write what came of them. The ranks also keep in step through it, so that a case
 * needs no MPI call of the checker's own, and the job goes on after a case has hung or crashed. */
#pragma once

#include "engine/check/cases.h"
#include "traces/format/program-events.h"

#define MV_BOARD_FILE "board"

/* What a rank can notice by itself. The later, the more likely it is the cause of the others. */
typedef enum {
    MV_FAULT_NONE,
    MV_FAULT_RETURN_CODE,
    MV_FAULT_VALUE,
    MV_FAULT_NO_DATA,
    MV_FAULT_LEFT_EARLY,
    MV_FAULT_INPUT,
    MV_FAULT_OVERFLOW,
    MV_FAULT_PENDING_BUFFER,
    MV_FAULT_REFUSED,
    MV_FAULT_CRASH,
    MV_FAULT_MEMORY,
    MV_FAULT_COLLECTIVE,
    MV_N_FAULTS
} MvFault;

enum { MV_MAX_FRAMES = 8 };

/* Calls within the student's library, as offsets from its start. The innermost is first. */
typedef struct {
    uint32_t offsets[MV_MAX_FRAMES];
} MvFrames;

typedef struct {
    MvFault fault;
    int rank;
    char text[600];
    int line;        /* if the rank knows it, as in Python */
    MvFrames place;  /* of the fault */
    MvFrames origin; /* of the block of memory, or of the pending operation */
} MvNoticed;

typedef enum { MV_CASE_WAITING, MV_CASE_SKIPPED, MV_CASE_STARTED, MV_CASE_ENDED } MvCaseState;

typedef enum { MV_PART_UNDER_WAY, MV_PART_RETURNED, MV_PART_STUCK, MV_PART_FAILED } MvPartState;

/* One rank's part in a case. Its rank calls count from 0. */
typedef struct {
    uint32_t first_call;
    uint32_t end_call;
    MvPartState state;
    bool was_inside; /* of an MPI call, when it gave up */
    uint32_t n_results;
    int result[MV_RECORDED_ELEMENTS];
} MvPart;

typedef struct {
    MvCase tried;
    _Atomic uint32_t state;     /* MvCaseState */
    _Atomic uint32_t n_stopped; /* ranks that have returned or given up */
    _Atomic uint32_t n_judged;
    _Atomic int n_unreceived; /* the sends that were started, less the receives */
    _Atomic bool is_locked;   /* while a rank writes `noticed` */
    _Atomic bool is_stuck;
    _Atomic bool is_untidy;  /* Messages or requests may be left over. */
    _Atomic bool has_choice; /* The code used a wildcard, a probe or a test. */
    _Atomic bool polls;
    bool starts_afresh; /* with a new communicator and fresh static variables */
    MvNoticed noticed;
    MvPart parts[MV_MAX_CHECKED_RANKS];
} MvEntry;

/* How far a rank is from making progress; see checker/pace.c. */
typedef struct {
    alignas(64) _Atomic uint64_t idleness;
    _Atomic uint32_t priority;
} MvPace;

typedef struct {
    MvCollectiveId collective;
    bool uneven;
    bool is_patient;           /* Ranks count as stuck only after a long wait. */
    MvCaseVariant usual_order; /* of arrival, in cases that set none */
    uint32_t n_entries;

    char build_id[132]; /* of the student's library */
    _Atomic uint32_t n_begun;
    _Atomic bool is_over; /* The job will try no more cases. */
    _Atomic bool cannot_finalize;
    _Atomic bool used_world;
    _Atomic bool has_stuck_polling;
    _Atomic uint32_t n_moves;
    MvPace paces[MV_MAX_CHECKED_RANKS];
    MvEntry entries[];
} MvBoard;

static inline size_t mv_board_size(size_t n_entries)
{
    return sizeof(MvBoard) + n_entries * sizeof(MvEntry);
}
