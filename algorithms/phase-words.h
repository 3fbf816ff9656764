/* What an algorithm says about one of its phases: a name, and the idea of each step.
 *
 * A phase lists a few sentences. A step gets the first one whose conditions hold, and whose numbers
 * exist. The numbers stand in braces, and are read from the step's own messages:
 *
 *   {from} {to}   the one rank that sends, or the one that receives
 *   {on} {back}   how far every message goes up or down the ranks, wrapping round at the end
 *   {away}        the difference between the two ranks of every message
 *   {xor}         the XOR of the two ranks of every message
 *   {dimension}   the one bit in which the two ranks of every message differ
 *   {hops}        the links that every message crosses
 *   {reached}     1, plus the messages of the phase so far: the ranks that a broadcast has reached
 *   {subcube}     2 to the power of the step's number in the phase
 *
 * For example, "Each rank signals the rank that is {on} further on." */
#pragma once

#include <stdint.h>

enum { MV_MAX_PHASES = 9, MV_MAX_IDEAS = 5 };

typedef enum {
    MV_IF_FIRST = 1 << 0, /* step of the phase */
    MV_IF_LAST = 1 << 1,
    MV_IF_FULL_CUBE = 1 << 2,   /* The number of ranks is a power of two. */
    MV_IF_SEGMENTED = 1 << 3,   /* The segment size is below the count. */
    MV_IF_SWAPPED = 1 << 4,     /* Every rank that sends also receives. */
    MV_IF_FROM_ROOT = 1 << 5,   /* Only the root sends. */
    MV_IF_SAME_SENDER = 1 << 6, /* One rank sends, as it did in the step before. */
    MV_N_STEP_CONDITIONS = 7
} MvStepConditions;

typedef struct {
    const char *text;   /* untranslated; NULL after the last */
    int64_t conditions; /* MvStepConditions */
} MvIdea;

/* Phases with the same name that follow each other are shown as one. */
typedef struct {
    const char *name; /* untranslated */
    MvIdea ideas[MV_MAX_IDEAS];
} MvPhaseWords;
