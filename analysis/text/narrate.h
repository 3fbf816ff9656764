/* The story of a trace, step by step, as translated plain text. Step 0 is the start, and the step
 * after the last is the ending. */
#pragma once

#include "traces/playback/cell-labels.h"
#include "traces/playback/states.h"

/* The whole trace (narrate.c) */

/* "Ring allreduce on 4 ranks". It names a root other than 0, and an operation other than sum. */
char *mv_narrate_title(const MvTrace *trace);

/* "Recursive doubling", or NULL if the trace is not of the catalogue. */
const char *mv_narrate_algorithm(const MvTrace *trace);

/* What the collective does, and how the algorithm does it. */
char *mv_narrate_opening(const MvTrace *trace);

typedef struct {
    const char *name; /* It lasts as long as the trace, and is "" if the trace has none. */
    int first_step;
    int last_step;
} MvNamedPhase;

/* Returns the number of phases. Together they have every step once, in order. */
int mv_narrate_phases(const MvTrace *trace, MvNamedPhase phases[static MV_MAX_PHASES]);

/* "Reduce-scatter, step 2 of 3", counted within the phase; or "Step 2 of 3" if there is one. */
char *mv_narrate_heading(const MvTrace *trace, int step);

/* "Step 2", counted from the start. It does not tell how many steps will follow. */
char *mv_narrate_step_number(const MvTrace *trace, int step);

/* The dimension of the cube that all of a step's messages cross, or -1. */
int mv_step_dimension(const MvTrace *trace, int step);

/* The idea, the size and the cost as one paragraph. */
char *mv_narrate_caption(const MvPlayback *playback, int step);

/* The idea (narrate-idea.c) */

/* "Each rank swaps halves with the rank 2 away, …". The steps of a program, or of an incomplete
 * run, get only what their messages show. Step 0 gets the opening. */
char *mv_narrate_idea(const MvTrace *trace, int step);

/* Only the algorithm's own sentence, or NULL. */
char *mv_algorithm_idea(const MvTrace *trace, int step);

/* The cost (narrate-cost.c). A sentence is "" if there is nothing to say. */

/* "Each message carries 1/4 of the vector." */
char *mv_narrate_size(const MvTrace *trace, int step);

/* "Cost so far: 2·(ts + tw·m/4) = 22." or "Measured time so far: 3.10 µs." The ending has the
 * total. */
char *mv_narrate_cost(const MvTrace *trace, int step);
char *mv_narrate_size_and_cost(const MvTrace *trace, int step);

/* "2·(ts + tw·m/4)", or NULL unless that is exactly the simulated time up to the step's end. */
char *mv_cost_formula_so_far(const MvTrace *trace, int step);

/* Messages (narrate-messages.c) */

/* A line for each message, or for the first few and their total. The ending gives the outcome.
 * The data has the same labels as in the picture. */
char *mv_narrate_step(const MvPlayback *playback, int step, MvLabels labels);

/* Ranks (narrate-rank.c) */

/* One line on a rank and what it holds. */
char *mv_narrate_rank(const MvPlayback *playback, int rank, MvMoment moment, MvState state,
                      MvLabels labels);

/* Where a rank was when an incomplete run ended: "Blocked in step 2, waiting for rank 3". */
char *mv_narrate_stop(const MvPlayback *playback, int rank, MvState state);

/* A rank in binary, as wide as the largest. */
void mv_binary_label(int rank, int n_ranks, char label[static 33]);
