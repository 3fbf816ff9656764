/* One file's grade as JSON. */
#pragma once

#include "cli/json.h"
#include "engine/check/grade-result.h"

/* Writes the members into an object that is open. */
void mv_write_grade(MvJson *json, const MvGrade *grade);
