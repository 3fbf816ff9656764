/* Keeps the ranks of a case in step, and tells when none of them can go on. */
#pragma once

#include <stdint.h>

/* These let a rank sleep until a word of the board has reached a value. */
void mv_await(_Atomic uint32_t *word, uint32_t least);
void mv_wake(_Atomic uint32_t *word);

/* This rank has done something that may let another go on. */
void mv_pace_move(void);

/* This rank has polled in vain. It gives the case up if all ranks are stuck. */
void mv_pace_idle(void);

/* This rank enters a call that the checker cannot look into. mv_pace_move() ends that. */
void mv_pace_vanish(void);

/* Waits until no rank can go on, and no rank with a higher priority waits here. */
void mv_pace_take_turn(uint32_t priority);

/* This rank has left the student's function. It waits until all have. A rank that is not tidy may
 * still have data to send. */
void mv_pace_stop(bool is_tidy);

/* Makes the process yield often while it is in the library's own waits, which may never do so. */
void mv_pace_yield_in_library(bool yields);
