/* Words for the algorithms that fit a call. */
#pragma once

#include "analysis/identify.h"

/* "k-nomial with radix 4" */
char *mv_describe_match(const MvMatch *match);

/* A label for a table: "recursive doubling", or "ring or bruck". NULL if there is no match. */
char *mv_name_algorithm(const MvTracedCall *traced, const GArray *matches);

/* A sentence on all but the first, if there are more. */
void mv_append_other_matches(GString *text, const GArray *matches);

/* Sentences on the matches, or on the number and size of the messages if there are none. */
char *mv_describe_algorithm(const MvTracedCall *traced, const GArray *matches);

/* The sentence for a tie. `known` is the collective, if the reader knows it already. */
void mv_append_likeliest(GString *text, const GArray *matches, const MvCollective *known,
                         bool is_open_mpis);
