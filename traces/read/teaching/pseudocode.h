/* What a trace teaches about its algorithm: the pseudocode, and the cost formula with numbers. */
#pragma once

#include "playback.h"

typedef struct {
    char *text;
    bool current;
} MvCodeLine;

/* Returns MvCodeLine records, with those marked that are being carried out at this moment. */
GArray *mv_trace_code(const MvTrace *trace, MvMoment moment);

/* The value of the cost formula, or NaN for a real run. */
double mv_trace_formula_value(const MvTrace *trace);

/* The formula, with this trace's numbers if it has them, and how far it holds. */
char *mv_describe_cost(const MvTrace *trace);

MvProblem mv_describe_restrictions(const MvTrace *trace);
