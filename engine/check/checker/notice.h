/* Writes what went wrong on the board, with the place in the student's code. */
#pragma once

#include "engine/check/board.h"

/* Keeps the gravest fault of the case, and of those the lowest rank's. `origin` may be NULL. */
void mv_notice(MvFault fault, const MvFrames *origin, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same for a fault of which everything is known. */
void mv_post_notice(const MvNoticed *noticed);

/* The student's calls among some return addresses, or on the stack now. */
MvFrames mv_frames_among(void *const *addresses, int n);
MvFrames mv_frames_here(void);
