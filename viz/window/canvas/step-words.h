/* What the window says around a picture. While the user is asked a question, none of it tells of
 * the later steps. */
#pragma once

#include "viz/window/state/session.h"

typedef struct {
    char *heading;
    char *idea;
    char *cost;
} MvStepWords;

/* For one side's current step. If no History is there to describe the algorithm, the start does. */
MvStepWords mv_step_words(MvSession *session, MvColumn column, bool lacks_history);
void mv_step_words_clear(MvStepWords *words);
char *mv_step_words_spoken(const MvStepWords *words);

char *mv_step_heading(MvSession *session, const MvTrace *trace, int step);

/* What the collective does, how it does that unless that is hidden, and how to read its values. */
char *mv_opening_words(MvSession *session);

/* For example, one is measured and the other simulated. Then their names say which is which. */
bool mv_sides_differ_in_origin(MvSession *session);

/* These head one of two sides: "Ring", and "6 steps · Modelled time: 66". */
char *mv_side_name(MvSession *session, MvColumn column);
char *mv_side_cost(MvSession *session, MvColumn column);
