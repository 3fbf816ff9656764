/* A rank's memory as a GArray of runs, by address. Its size does not depend on the vector's. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Elements that lie side by side, both in a rank's memory and in the logical vector. */
typedef struct {
    uint64_t address; /* the buffer in the high half, and the position in the low one */
    uint64_t start;   /* in the logical vector: the source, if it matters, and the element */
    uint32_t count;
    uint64_t contributors; /* none if the memory holds no input, as with a counter */
    int piece;             /* These two say which it is in a table of cells. */
    guint holding;
} MvRun;

/* The run from an address on, of at most `count` elements. A gap is a run with no contributors. */
MvRun mv_run_at(const GArray *memory, uint64_t address, uint32_t count);

/* Overwrites what lies at the run's address. */
void mv_put_run(GArray *memory, MvRun run);
