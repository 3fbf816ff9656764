/* Holds a grade against an assignment. */
#pragma once

#include "engine/check/class/assignment.h"
#include "engine/check/class/result.h"
#include "engine/check/grade-result.h"

/* Sets the result's outcome, criteria, function, algorithm, summary and report. */
void mv_judge_grade(const MvAssignment *assignment, const MvGrade *grade, MvResult *result);

/* Whether correct code fails only because its messages fit no algorithm at all. */
bool mv_fails_only_for_no_algorithm(const MvAssignment *assignment, const MvGrade *grade,
                                    const MvResult *result);
