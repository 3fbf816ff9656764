/* Sentences about a whole trace, for the command line and the window alike. They are translated
 * plain text, never markup. */
#pragma once

#include "traces/model/trace.h"

/* A scenario's text in the user's language, or "" for NULL. */
const char *mv_translate(const char *text);

/* "Reduce (sum) on 8 ranks, root 0" */
char *mv_describe_call(const MvTrace *trace);

/* "Simulated" or "Measured over MPI", and then "incomplete" or "wrong result" if it is so. */
char *mv_describe_origin(const MvTrace *trace);

/* The same, with the numbers that a simulation's cost formula needs. */
char *mv_describe_origin_and_model(const MvTrace *trace);

/* "Modelled time: 154", "Measured time: 1.25 µs" or "Did not finish" */
char *mv_describe_total_time(const MvTrace *trace);

/* Where the values and times come from, and how far to trust them. */
char *mv_describe_provenance(const MvTrace *trace);

/* The totals, the time, and what the run was checked against; or why the trace is incomplete. */
char *mv_describe_outcome(const MvTrace *trace);

/* "11", "1.25 µs", or "–" for NaN */
char *mv_describe_time(const MvTrace *trace, double time);
char *mv_describe_nanoseconds(double time);

/* A line for each host, with its switch and its ranks. */
char *mv_describe_placement(const MvTrace *trace);
