/* The algorithm and the cost of code, where its results are right. */
#pragma once

#include "engine/check/scorecard.h"

/* Also chooses the trace that shows the algorithm best. */
void mv_settle_cost(MvGrade *grade, const MvFindings *findings, const MvScope *working);
