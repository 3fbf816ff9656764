/* Carries out a plan over a transport, and records what happens. */
#pragma once

#include "journal.h"
#include "transport.h"

typedef struct {
    const MvPlan *plan;
    const MvTransport *transport;
    void *transport_state;
    MvVia via;
    MvJournal *journal;
    bool sampling; /* Record the values too, which takes too long for a timed call. */
} MvExecutor;

typedef struct {
    int64_t entered;
    int64_t left;
} MvCallTimes;

/* Makes one call of the collective. All ranks call it. */
MvCallTimes mv_execute(MvExecutor *executor, uint64_t call_number);
