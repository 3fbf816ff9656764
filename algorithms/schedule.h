/* The vocabulary in which every algorithm is written.
 *
 * In each round a rank posts its sends and receives, waits for them all, then does its local work
 * in order. A send meets its receive in the same round. Round 0 has only local work, and each
 * later round has a message, so rounds are the steps that users see. */
#pragma once

#include <limits.h>

#include "scenario.h"

enum { MV_NO_MORE_ROUNDS = INT_MAX };

/* One side of a message. */
typedef struct {
    int rank;
    int peer;
    uint32_t order; /* Messages between two ranks meet in the order in which they were planned. */
    MvRange range;
} MvTransfer;

typedef struct {
    MvTransfer *items;
    uint32_t length;
    uint32_t capacity;
} MvTransfers;

/* Collects the operations of `rank`, after those of any ranks planned before it. */
typedef struct {
    int rank;
    MvTransfers sends;
    MvTransfers receives;
    bool skips_work; /* Timing alone needs no copies or combines. */
    MvWork *work;
    uint32_t n_work;
    uint32_t work_capacity;
} MvRound;

struct MvAlgorithm {
    MvCollectiveId collective;
    const char *name;
    const char *topology;
    const char *open_mpi;    /* Open MPI's algorithm with the same messages, or NULL */
    const char *description; /* untranslated */
    const char *cost;        /* exact when p is a power of two */

    /* The number of the last round. */
    int (*count_rounds)(const MvScenario *scenario);
    uint64_t (*count_messages)(const MvScenario *scenario);
    void (*plan)(const MvScenario *scenario, int rank, int round, MvRound *out);

    /* The rest are optional. */

    /* Skips ahead from `round` over rounds in which the rank has nothing to do. */
    int (*next_round)(const MvScenario *scenario, int rank, int round);
    /* The elements of scratch space that a rank needs. */
    uint32_t (*scratch)(const MvScenario *scenario, int rank);
    /* An untranslated remark on a round that would surprise a student, or NULL. */
    const char *(*note)(const MvScenario *scenario, int round);
    /* The top of the tree that the messages follow, where that may not be the root. */
    int (*tree_root)(const MvScenario *scenario);
};

static inline int mv_next_round(const MvScenario *scenario, int rank, int round)
{
    const MvAlgorithm *algorithm = scenario->algorithm;

    return algorithm->next_round != NULL ? algorithm->next_round(scenario, rank, round) : round;
}

/* `n` blocks of a buffer, from block `first`. */
static inline MvRange mv_blocks(const MvScenario *scenario, MvBuffer buffer, int first, int n)
{
    return mv_range(buffer, (uint32_t)first * scenario->count, (uint32_t)n * scenario->count);
}

static inline MvRange mv_block(const MvScenario *scenario, MvBuffer buffer, int block)
{
    return mv_blocks(scenario, buffer, block, 1);
}

void mv_transfers_grow(MvTransfers *transfers);
void mv_round_add_work(MvRound *round, const MvWork *work);
void mv_round_reset(MvRound *round);
void mv_round_clear(MvRound *round);

static inline void mv_transfers_add(MvTransfers *transfers, int rank, int peer, MvRange range)
{
    if (transfers->length == transfers->capacity)
        mv_transfers_grow(transfers);
    transfers->items[transfers->length] = (MvTransfer){rank, peer, transfers->length, range};
    transfers->length++;
}

static inline void mv_round_send(MvRound *round, int to, MvRange range)
{
    mv_transfers_add(&round->sends, round->rank, to, range);
}

static inline void mv_round_receive(MvRound *round, int from, MvRange range)
{
    mv_transfers_add(&round->receives, round->rank, from, range);
}

static inline void mv_round_copy(MvRound *round, MvRange target, MvRange source)
{
    if (!round->skips_work)
        mv_round_add_work(round, &(MvWork){MV_WORK_COPY, round->rank, target, source, {0}});
}

static inline void mv_round_combine(MvRound *round, MvRange target, MvRange left, MvRange right)
{
    if (!round->skips_work)
        mv_round_add_work(round, &(MvWork){MV_WORK_COMBINE, round->rank, target, left, right});
}

/* Combines this rank's operand with a peer's, the lower rank's on the left. */
static inline void mv_round_combine_with(MvRound *round, int peer, MvRange target, MvRange mine,
                                         MvRange theirs)
{
    if (peer < round->rank)
        mv_round_combine(round, target, theirs, mine);
    else
        mv_round_combine(round, target, mine, theirs);
}
