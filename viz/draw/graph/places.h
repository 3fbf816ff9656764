/* Where the ranks go, in units: a rank's card fits in the unit square around its position.
 *
 * A layout also puts the ranks in an order in which neighbours lie close together. Aligned blocks
 * of 2^level places are what a picture skips when they are off screen, and merges when they are
 * too small to see. */
#pragma once

#include "traces/playback/cells.h"
#include "viz/draw/geometry.h"
#include "viz/teaching/views.h"

enum { MV_MAX_LEVELS = 24, MV_NEVER_MERGED_RANKS = 128 };

typedef struct {
    MvPoint position;
    int rank;          /* or a junction's number in the network */
    float room;        /* A card with much to show may grow to this many units across. */
    const char *label; /* of a junction, or NULL */
} MvPlace;

/* Between two places, or two blocks of them. */
typedef struct {
    int from;
    int to;
} MvEdge;

/* A labelled box behind some ranks. */
typedef struct {
    MvRect units;
    const char *label;
    int n_ranks;
    bool is_switch;
} MvRegion;

/* Where each column of a rank's cells is in its card, or -1 if it is left out. */
typedef struct {
    int n;
    int16_t place[MV_MAX_CELL_COLUMNS];
} MvColumns;

typedef struct {
    int n_places;             /* one for each rank */
    int n_nodes;              /* with the junctions, which follow them */
    const MvNetwork *network; /* if the edges are its links */
    MvPlace *places;
    int *place_of; /* by rank */
    GArray *edges;
    GArray *regions;
    bool in_rows; /* Edges join one row to the next, through the gap between them. */

    bool hides_unused_edges; /* They tell nothing until a message has used them. */
    double ring_radius;      /* Above 0, the edges follow a circle round (0, 0). */
    bool shows_bits;         /* The algorithm goes by the ranks' binary digits. */

    /* For one of two trees: which it is, and by message, whether that travels in it. */
    int half;
    bool *has_message;

    /* For a trace with cells: the whole vector, and by rank the part that it ever holds. */
    MvColumns all_columns;
    MvColumns *held_columns;

    MvPlace *tree_places; /* Only the cube has these: where it unfolds to. */
    double unfolding;

    MvRect extent;
    int n_levels;
    MvRect *blocks[MV_MAX_LEVELS]; /* for each level from 1, the bounds of its blocks' positions */
} MvLayout;

static inline int mv_layout_n_blocks(const MvLayout *layout, int level)
{
    return ((layout->n_places - 1) >> level) + 1;
}

static inline MvRect mv_layout_block(const MvLayout *layout, int level, int block)
{
    return level > 0 ? layout->blocks[level][block]
                     : mv_rect_around(layout->places[block].position, 0, 0);
}

static inline bool mv_layout_has_message(const MvLayout *layout, size_t message)
{
    return layout->has_message == NULL || layout->has_message[message];
}
