/* What mpiviz check prints. */
#pragma once

#include "cli/json.h"
#include "engine/check/class/gradebook.h"

/* `trace` and `report` are the files that were written for the submission, or NULL. */
void mv_write_result(MvJson *json, const MvGrading *grading, guint index, const char *trace,
                     const char *report);

void mv_print_report(const char *report);
void mv_print_class(const MvGrading *grading);
