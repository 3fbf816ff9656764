/* The choices with which a picture shows an algorithm well. */
#pragma once

#include "algorithms/choices.h"

enum { MV_MAX_SHOWCASE_RANKS = 64 };

/* Fills in the count, the segment size and the hosts, where the user left them open and the
 * algorithm shows little without them. For example, a ring allreduce on 4 ranks gets a count of 4.
 * It changes nothing on more than MV_MAX_SHOWCASE_RANKS, or if the choices name no algorithm. */
void mv_choose_showcase(MvChoices *choices);
