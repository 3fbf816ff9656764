/* Reading the names and numbers that users type. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Ignores case, '-' against '_' or a space, and an "MPI_" prefix on what was typed. */
bool mv_name_matches(const char *typed, const char *name);

/* The name that `typed` is most likely a slip for, or NULL. */
const char *mv_name_suggest(const char *typed, const char *const *names, int n_names);

/* Returns the index of `typed` among `names`, or -1 and an error that lists them.
 * `what` is the translated word for such a name, as in "operation". */
int mv_name_choose(const char *what, const char *typed, const char *const *names, int n_names,
                   GError **error);

/* Fails as mv_parse_whole() does if the number is out of range. */
bool mv_check_whole(const char *what, int64_t number, int64_t min, int64_t max, GError **error);

/* Reads a whole number from `min` to `max`. `what` starts the sentence, as in "The root". */
bool mv_parse_whole(const char *what, const char *typed, int64_t min, int64_t max, int64_t *number,
                    GError **error);
