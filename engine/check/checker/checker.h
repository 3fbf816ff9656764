/* The state of one rank of mpiviz-checker. Handlers and hooks can reach only globals. */
#pragma once

#include <mpi.h>
#include <setjmp.h>

#include "engine/check/board.h"
#include "engine/record/intercepted.h"

typedef struct {
    int rank;
    MvBoard *board;
    MvEntry *entry;              /* of the case in hand */
    size_t extent;               /* of its elements */
    const struct MvTrial *trial; /* of the call in hand */
    MPI_Comm comm;
    MvThread *recorded;      /* the recorder's state for the main thread */
    uintptr_t code_offset;   /* at which the student's library is loaded */
    bool is_in_call;         /* of the student's function */
    bool must_give_up;       /* as soon as the library returns */
    const void *end_of_room; /* of the latest receive that offered too much; or NULL */
    MvFrames last_throw;     /* of a C++ exception */
    sigjmp_buf *after_signal;
} MvChecker;

extern MvChecker mv_checker;

/* Leaves the student's call where it is, and goes on with the next case from here. */
[[noreturn]] void mv_give_up(MvPartState state);

/* For a fault after which this process cannot be trusted. The grader starts another job. */
[[noreturn]] void mv_end_job(void);
