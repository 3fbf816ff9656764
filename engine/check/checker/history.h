/* Tells from the cases so far which of the next can show nothing new. */
#pragma once

#include "engine/check/board.h"

typedef struct {
    bool uses_collective;
    bool has_passed;       /* some case with two ranks and some data */
    bool has_passed_plain; /* a plain one of those */
    bool has_lost_size;    /* On some size, all such cases failed. */

    /* Of the latest size. */
    int n_ranks;
    int n_passed;
    int n_failed;
    bool has_choice;
    bool has_failed_plain;
} MvHistory;

void mv_history_add(MvHistory *history, const MvEntry *entry);
bool mv_is_worth_trying(const MvHistory *history, const MvCase *tried);
