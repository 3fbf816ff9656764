/* Runs the checker under the recorder on some cases, and grades those that it gets through. */
#pragma once

#include "engine/check/findings.h"
#include "engine/launch/launch.h"

typedef struct {
    GArray *cases; /* MvCase, by rising size. Those that are done with are taken out. */
    bool is_patient;
    MvCaseVariant usual_order;
    GCancellable *cancellable;
    MvCallCounter progress;
    void *progress_data;

    /* The job sets these. */
    bool timed_out;
    bool ended_early;
    MvCase last; /* in which it did */
} MvCheckJob;

bool mv_run_check_job(MvCheckJob *job, MvFindings *findings, GError **error);
