/* Grades submissions. Each gets a process of its own, mpiviz-grader, in a sandbox of its own. */
#pragma once

#include "engine/check/class/assignment.h"
#include "engine/check/class/result.h"
#include "engine/check/class/submissions.h"

typedef struct MvGrading MvGrading;

struct MvGrading {
    const MvAssignment *assignment;
    const GPtrArray *submissions; /* MvSubmission */
    bool without_sandbox;
    int n_jobs;                /* at one time; 0 for as many as suit the machine */
    const char *reports;       /* a folder that no submission may see, or NULL */
    GCancellable *cancellable; /* The submissions that are not done by then stay unfinished. */

    /* These may be NULL. They are called from any thread, but one at a time. */
    void (*on_progress)(const MvGrading *grading, double fraction);
    void (*on_result)(const MvGrading *grading, guint index);
    void *data;

    MvResult *results; /* one for each submission */
    guint n_done;
};

/* Fails only if no submission can be graded, as when no sandbox starts. */
bool mv_grade_all(MvGrading *grading, GError **error);

void mv_grading_clear(MvGrading *grading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MvGrading, mv_grading_clear)
