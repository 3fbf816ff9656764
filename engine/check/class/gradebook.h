/* What a class's grading leaves behind: a report for each student, and a table for the gradebook.
 */
#pragma once

#include "engine/check/class/grading.h"

/* "passed", "failed", "not graded" or "unfinished", for files and so not translated. */
const char *mv_outcome_name(MvResultKind outcome);

/* "7.5", or "" if the result has no points. */
char *mv_describe_points(const MvAssignment *assignment, const MvResult *result);

/* "Passed: 118. Failed: 1. Not graded: 1." */
char *mv_describe_tally(const MvGrading *grading);

/* Where a submission's report or trace goes. `ending` is ".txt" or ".mpiviz". */
char *mv_report_path(const MvGrading *grading, guint index, const char *ending);

bool mv_save_result_trace(const MvResult *result, const char *path, GError **error);

/* Writes into the folder for reports, which it makes if need be. Only a failure gets a trace. */
bool mv_write_report(const MvGrading *grading, guint index, GError **error);

bool mv_write_gradebook(const MvGrading *grading, const char *path, GError **error);
