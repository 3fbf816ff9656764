/* A comparison in sentences. */
#pragma once

#include "engine/compare/comparison.h"

/* "Allreduce on 8 ranks, count 1" */
char *mv_describe_comparison(const MvComparison *comparison);

/* Paragraphs, a line each: the winner, the crossovers, and how far to trust them. */
char *mv_describe_verdict(const MvComparison *comparison);

/* Whether the measured times rank the algorithms at all; if not, `why` gets a sentence. */
bool mv_ranking_is_sound(const MvComparison *comparison, GString *why);
