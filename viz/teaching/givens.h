/* What a worksheet tells, so that it has only one answer. It gives the rule in words, and the first
 * step of each phase as an example. Where the messages of a phase follow no plain pattern, the
 * words cannot settle them, so it gives those too. */
#pragma once

#include "traces/playback/cell-labels.h"

/* Each includes those before it. */
typedef enum {
    MV_GIVEN_NOTHING,
    MV_GIVEN_RECEIVERS,
    MV_GIVEN_PIECES,   /* which pieces each message carries, but not their values */
    MV_GIVEN_MESSAGES, /* with their values */
    MV_GIVEN_ALL,      /* and what each rank then holds */
} MvGiven;

/* Returns one for each step from 0 to the last. */
MvGiven *mv_given_steps(const MvPlayback *playback);

/* Whether a message may carry any of several pieces, which letters name. */
bool mv_has_lettered_pieces(const MvCells *cells);

/* In elements; 0 if the pieces differ, or are not known. */
uint32_t mv_piece_size(const MvCells *cells);

/* "b" or "→3": a piece, whatever has been combined in it. */
char *mv_piece_name(const MvCells *cells, int piece);

/* Paragraphs on the algorithm and its phases, and on the data that the table does not show. */
char *mv_describe_rule(const MvPlayback *playback);
