/* Where a value came from. */
#pragma once

#include "traces/playback/locations.h"

typedef struct {
    char *text;       /* "Rank 0 holds 10 = ((1+2)+(3+4)). …" */
    GArray *messages; /* uint32_t: the indices of those that built it, rising */
} MvLineage;

MvLineage *mv_trace_value(const MvPlayback *playback, MvLocation location);

/* The same, but it abridges an expression sooner. A web page stores one for every value. */
MvLineage *mv_trace_value_briefly(const MvPlayback *playback, MvLocation location);

/* A recording shows no computing, so for a program this finds the messages that led up to a rank.
 */
MvLineage *mv_trace_causes(const MvPlayback *playback, int rank, MvMoment moment);

void mv_lineage_free(MvLineage *lineage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvLineage, mv_lineage_free)
