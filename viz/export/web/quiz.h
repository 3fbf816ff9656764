/* Predict's questions with answers to choose from. A page cannot judge what a student types, so
 * each choice comes with the verdict that the window would give. */
#pragma once

#include "traces/playback/cell-labels.h"

/* Writes a list of the questions about a step. */
void mv_put_questions(GString *json, const MvPlayback *playback, int step, MvLabels labels);
