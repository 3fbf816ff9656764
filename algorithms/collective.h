/* What MPI defines for each collective, whichever algorithm carries it out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MV_BROADCAST,
    MV_SCATTER,
    MV_GATHER,
    MV_REDUCE,
    MV_ALLREDUCE,
    MV_N_COLLECTIVES
} MvCollectiveId;

/* Who has a buffer, and how many blocks of `count` elements are in it. */
typedef enum { MV_ROOT_HAS_ONE, MV_ROOT_HAS_ALL, MV_EACH_HAS_ONE } MvHolding;

/* A block of a result is block `block` of the inputs of these ranks, combined in rank order. */
typedef struct {
    int first_rank;
    int last_rank;
    int block;
} MvOrigin;

typedef struct {
    const char *name;
    const char *title;       /* untranslated */
    const char *description; /* untranslated */
    bool rooted;
    bool reduces;
    bool in_place; /* The input starts in the result buffer. */
    MvHolding input;
    MvHolding result;
    MvOrigin (*origin)(int n_ranks, int root, int rank, int block);
} MvCollective;

extern const MvCollective mv_collectives[MV_N_COLLECTIVES];

int mv_holding_blocks(MvHolding holding, int n_ranks, bool is_root);
