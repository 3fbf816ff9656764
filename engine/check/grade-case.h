/* Judges one case, from what its ranks noticed and from its trace. */
#pragma once

#include "engine/check/board.h"
#include "engine/check/findings.h"
#include "traces/import/debug-info.h"

typedef struct {
    const MvEntry *entry;
    MvTrace *trace;
    MvDebugInfo *lines; /* of the student's library; or NULL */
    bool timed_out;
    bool is_patient;
} MvEvidence;

/* Adds to the findings. Returns false if the ranks took themselves for stuck, and the trace does
 * not bear that out. Then the case must be tried again, with more patience. */
bool mv_grade_case(MvFindings *findings, const MvEvidence *evidence);
