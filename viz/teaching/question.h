/* What Predict asks about a step, and how it judges the answers. All texts are translated. */
#pragma once

#include "traces/playback/cell-labels.h"

typedef enum {
    MV_ASK_PAIRS, /* who sends to whom; prediction.h can also judge these one by one */
    MV_ASK_CARRIED,
    MV_ASK_HELD,
    MV_ASK_COST,
    MV_N_QUESTION_KINDS
} MvQuestionKind;

typedef struct {
    MvQuestionKind kind;
    int step;
    uint32_t message; /* whose cells, or whose receiver, it asks about */
    MvLabels labels;
    char *text;
    char *hint;     /* how to answer */
    char *solution; /* as one could type it; NULL for the pairs, which can be very many */
} MvQuestion;

/* Returns MvQuestion records, in the order of asking. A question is left out if the trace does not
 * settle it, or if the step before had the same answer. */
GArray *mv_step_questions(const MvPlayback *playback, int step, MvLabels labels);

/* Returns the verdict with its reasons, or NULL if the answer cannot be read. */
char *mv_judge_answer(const MvPlayback *playback, const MvQuestion *question, const char *typed,
                      bool *is_right, GError **error);
