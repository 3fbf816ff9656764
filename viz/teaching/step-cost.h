/* A step's modelled time, in the terms in which a student works it out. */
#pragma once

#include "traces/model/trace.h"

typedef struct {
    double ts;
    double tw;
    uint32_t n_elements; /* in the longest message */
    uint32_t n_messages;
    int congestion;
    int n_turns; /* the messages that one rank sends, or receives, one after another */
    double start;
    double time; /* n_turns·(ts + tw·n_elements·congestion) */
} MvStepCost;

/* Returns false if that formula does not give the time of the step: for a real run, under another
 * model, or where steps overlap. */
bool mv_step_cost(const MvTrace *trace, int step, MvStepCost *cost);

/* "Its longest message has 2 elements. So it takes 10 + 1·2 = 12." */
char *mv_explain_step_cost(const MvStepCost *cost);

/* The usual slip that gives this time, or NULL. */
const char *mv_find_cost_slip(const MvStepCost *cost, double time);

bool mv_is_same_time(double a, double b);
