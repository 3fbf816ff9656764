/* The table behind the cells of a trace. A source, such as cells-from-ranges.c, fills it in, and
 * cells.c answers from it. */
#pragma once

#include "traces/playback/locations.h"

/* A rank has one bit in a set of contributors. Past these sizes, no screen could show the cells. */
enum { MV_MAX_CELL_RANKS = 64, MV_MAX_CELL_COLUMNS = 128, MV_MAX_CELL_ROWS = 2 };
enum { MV_MAX_CELLS = MV_MAX_CELL_ROWS * MV_MAX_CELL_COLUMNS };

/* What the logical vector of a collective is. */
typedef enum {
    MV_VECTOR_COPIED,    /* broadcast: the root's vector */
    MV_VECTOR_COMBINED,  /* reductions: every rank has its own values for the same pieces */
    MV_VECTOR_PREFIX,    /* scans: likewise, but each rank has a prefix and a total */
    MV_VECTOR_SCATTERED, /* a block for each rank */
    MV_VECTOR_GATHERED,  /* a block from each rank */
    MV_VECTOR_SHIFTED,   /* Blocks have no fixed place, so a rank lists those that it holds. */
    MV_VECTOR_ADDRESSED, /* alltoall: likewise, and each block is from one rank for another */
    MV_VECTOR_NEWS,      /* barrier: no data, but who is known to have entered */
} MvVectorKind;

/* A part of the logical vector that no message splits. */
typedef struct {
    int source;      /* the rank whose input it is, or -1 in a reduction */
    int destination; /* the one rank that it is for, or -1 */
    int number;      /* among the pieces of its source, from 0 */
    uint32_t first;  /* element, in that input */
    uint32_t count;
} MvPiece;

enum { MV_NEVER_READ = -1, MV_KEPT = G_MAXINT };

/* One value of a piece, in one place on one rank. */
typedef struct {
    int piece;
    int since;      /* the step that wrote it, or 0 */
    int until;      /* the step that last read it, MV_NEVER_READ or MV_KEPT */
    uint32_t count; /* of the elements that lie side by side at `location` */
    uint64_t contributors;
    MvLocation location; /* Only `rank` and `buffer` count if the trace has no buffers. */
    const char *values;  /* In such a trace, this is its text. */
    bool is_wrong; /* In a check: it is not what belongs here. It may then have no contributors. */
} MvHolding;

struct MvCells {
    const MvPlayback *playback;
    MvVectorKind kind;
    bool is_inclusive; /* A prefix contains the rank's own value. */
    GArray *pieces;    /* MvPiece, by source and then by destination or first element */
    GArray *holdings[MV_MAX_CELL_RANKS]; /* MvHolding: by rank, in the order of writing */
    GArray *carried;                     /* MvHolding: what the senders held, message by message */
    uint32_t *first_carried;             /* by message; one more gives the total */
    GStringChunk *texts;                 /* for the values of holdings; or NULL */

    /* mv_cells_finish() works these out. */
    int n_rows;
    int n_columns;
};

/* An empty table, or NULL if there are too many ranks. */
MvCells *mv_cells_begin(const MvPlayback *playback, MvCollectiveId collective);

/* Returns the table, or frees it and returns NULL if it is empty or too large to show. */
MvCells *mv_cells_finish(MvCells *cells);

static inline uint64_t mv_rank_bit(int rank)
{
    return UINT64_C(1) << rank;
}

static inline uint64_t mv_first_ranks(int n_ranks)
{
    return n_ranks > 0 ? UINT64_MAX >> (MV_MAX_CELL_RANKS - n_ranks) : 0;
}

/* Of one rank. */
static inline int mv_n_cells(const MvCells *cells)
{
    return cells->n_rows * cells->n_columns;
}

static inline bool mv_cells_combine(const MvCells *cells)
{
    return cells->kind == MV_VECTOR_COMBINED || cells->kind == MV_VECTOR_PREFIX ||
           cells->kind == MV_VECTOR_NEWS;
}

/* Otherwise a rank's cells list the blocks that it holds. */
static inline bool mv_cells_have_fixed_places(const MvCells *cells)
{
    return cells->kind != MV_VECTOR_SHIFTED && cells->kind != MV_VECTOR_ADDRESSED;
}

static inline const MvPiece *mv_cells_piece(const MvCells *cells, int piece)
{
    return &g_array_index(cells->pieces, MvPiece, piece);
}
