/* What is picked, highlighted or guessed, in all views at once. It emits "changed". */
#pragma once

#include "viz/draw/frame.h"
#include "viz/window/state/session.h"

#define MV_TYPE_SELECTION (mv_selection_get_type())
G_DECLARE_FINAL_TYPE(MvSelection, mv_selection, MV, SELECTION, GObject)

MvSelection *mv_selection_new(MvSession *session);

/* While predicting, a second rank makes a guess instead. */
void mv_selection_pick(MvSelection *self, MvPick pick);
void mv_selection_mark(MvSelection *self, GArray *messages, const char *text);

/* These go round the ranks, the selected rank's values, and the step's messages. */
void mv_selection_next_rank(MvSelection *self, int by);
void mv_selection_next_value(MvSelection *self);
void mv_selection_next_message(MvSelection *self);

int mv_selection_rank(MvSelection *self);         /* or -1 */
const char *mv_selection_text(MvSelection *self); /* or NULL */
bool mv_selection_is_pick(MvSelection *self);     /* and not only marks */
void mv_selection_fill_frame(MvSelection *self, MvFrame *frame);

/* The guesses are MvGuess records. Whoever changes them says so. */
void mv_selection_set_predicting(MvSelection *self, bool predicting);
GArray *mv_selection_guesses(MvSelection *self);
void mv_selection_changed(MvSelection *self);
