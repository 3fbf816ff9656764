/* The cases that a contract is tried on. */
#pragma once

#include "engine/check/contract.h"
#include "traces/format/labelled-values.h"

enum { MV_TEXT_WIDTH = MV_MAX_CHECKED_RANKS + 8 };

/* What is special about a case, beside its arguments. */
typedef enum {
    MV_VARIANT_NONE,
    MV_VARIANT_SCATTERED,  /* Uneven blocks lie in falling order, with gaps. */
    MV_VARIANT_UNBUFFERED, /* Each send waits for its receive, and pending buffers are watched. */

    /* One send starts at a time, when all ranks have got as far as they can. */
    MV_VARIANT_RISING, /* That of the lowest rank goes first. */
    MV_VARIANT_FALLING,
    MV_VARIANT_SHUFFLED,

    MV_VARIANT_LATE, /* One rank enters a barrier when the others have got as far as they can. */

    /* A first assignment seldom asks for these, so a fault in them earns only a remark. */
    MV_VARIANT_REPEATED, /* It is called twice in a row, and the low ranks run ahead. */
    MV_VARIANT_TERSE,    /* Only the root gives the arguments that count only there. */
} MvCaseVariant;

/* How a case differs from the plainest one. The report tells of faults in this order. */
typedef enum {
    MV_TIER_PLAIN,
    MV_TIER_ROOT,
    MV_TIER_COUNT,
    MV_TIER_SAFETY,
    MV_TIER_TYPE,
    MV_TIER_CONCAT,
    MV_TIER_IN_PLACE,
} MvTier;

typedef struct {
    int n_ranks;
    int root; /* or -1 */
    uint32_t count;
    MvCheckCount asked_count;
    MvCheckType type;
    MvOp op;
    bool in_place;
    MvCaseVariant variant;
    int seed; /* of a shuffled order; or the rank that is late */

    MvTier tier;
    bool is_typical;   /* It has a few elements for each rank, and so shows the algorithm. */
    bool is_follow_up; /* Its tier is that in a narrower contract. */
    bool needs_choice; /* It is tried only on code that uses wildcards, probes or tests. */
} MvCase;

enum { MV_MAX_CASES = 8192 };

/* By rising size. Returns how many. */
size_t mv_list_cases(const MvContract *contract, MvCase cases[static MV_MAX_CASES]);

static inline uint32_t mv_case_count(bool uneven, const MvCase *tried, int rank)
{
    return uneven ? mv_uneven_count(tried->count, rank) : tried->count;
}

static inline bool mv_case_has_set_order(const MvCase *tried)
{
    return tried->variant >= MV_VARIANT_RISING && tried->variant <= MV_VARIANT_SHUFFLED;
}

static inline bool mv_case_earns_only_a_remark(const MvCase *tried)
{
    return tried->variant >= MV_VARIANT_REPEATED;
}

/* The labels of a reduction's inputs, if they can have any. */
static inline MvSumLabels mv_case_sum_labels(MvCollectiveId collective, const MvCase *tried)
{
    uint64_t n_blocks = collective == MV_REDUCE_SCATTER ? (uint64_t)tried->n_ranks : 1;

    return tried->type == MV_CHECK_INT && tried->op == MV_OP_SUM
               ? mv_sum_labels(tried->n_ranks, n_blocks * tried->count)
               : (MvSumLabels){};
}
