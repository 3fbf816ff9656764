/* A student's guess at the next step's messages. */
#pragma once

#include "traces/playback/playback.h"

typedef enum {
    MV_GUESS_OPEN,
    MV_GUESS_RIGHT,
    MV_GUESS_WRONG,
    MV_GUESS_MISSED,
    MV_N_VERDICTS
} MvVerdict;

typedef struct {
    int from;
    int to;
    MvVerdict verdict;
} MvGuess;

/* Reads pairs such as "0>4, 2 6; 1 to 3", and "0<>1" for both ways, into MvGuess records. */
bool mv_parse_guesses(const char *text, int n_ranks, GArray *guesses, GError **error);
char *mv_format_guesses(const GArray *guesses);

/* Adds a guess, or takes it back if it is there. */
void mv_toggle_guess(GArray *guesses, int from, int to);

/* Sets the verdicts, and adds the first of the missed messages. Returns the score, and the
 * mistakes. */
char *mv_judge_guesses(const MvPlayback *playback, int step, GArray *guesses);
