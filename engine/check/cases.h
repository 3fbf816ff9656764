/* The cases that an implementation is tried on. The grader and the ranks both list them. */
#pragma once

#include "engine/check/contract.h"

enum { MV_TEXT_WIDTH = MV_MAX_CHECKED_RANKS + 8 };

/* Each set has a bit for each member; bit 0 of `sizes` is one rank. */
typedef struct {
    MvCollectiveId collective;
    bool uneven;
    uint64_t sizes;
    uint32_t types;
    uint32_t ops;
} MvCheckScope;

/* Ways to call that a first assignment seldom asks for. A fault in them earns only a remark. */
typedef enum {
    MV_VARIANT_NONE,
    MV_VARIANT_REPEATED, /* It is called twice in a row, and the last rank comes late. */
    MV_VARIANT_TERSE,    /* Only the root gives the arguments that count only there. */
} MvCaseVariant;

typedef struct {
    int n_ranks;
    int root; /* or -1 */
    uint32_t count;
    MvCheckType type;
    MvOp op;
    bool is_typical;   /* It has a few elements for each rank, and so shows the algorithm. */
    bool is_scattered; /* Uneven blocks lie in falling order, with gaps. */
    MvCaseVariant variant;
} MvCase;

/* The smallest first; but long vectors come last, as unsafe code hangs on them, and after them
 * a case for each variant. Returns how many. */
size_t mv_list_cases(const MvCheckScope *scope, MvCase **cases);

/* With uneven blocks, some are empty. */
static inline uint32_t mv_case_count(const MvCheckScope *scope, const MvCase *tried, int rank)
{
    return scope->uneven ? tried->count * (uint32_t)((rank + 1) % 3) : tried->count;
}

/* The ranks' word on a case, in the job's folder: its number, a space, one of these words, a space
 * and a sentence. The first rank to write it wins. */
#define MV_VERDICT_FILE "verdict"
#define MV_VERDICT_PASSED "passed"
#define MV_VERDICT_WRONG "wrong"
#define MV_VERDICT_CRASH "crash"
/* It exists if the code used MPI_COMM_WORLD. */
#define MV_WORLD_FILE "world"
