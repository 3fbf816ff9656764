/* Makes a grade of what the cases of a check have shown. */
#pragma once

#include "engine/check/findings.h"

/* `narrower` is NULL, or a contract that has passed. This uses the findings up. */
MvGrade *mv_grade(MvFindings *findings, const MvContract *narrower);
