/* The collectives and patterns that the catalogue has algorithms for. */
#pragma once

#include "algorithms/collective.h"
#include "base/error.h"

extern const MvCollective mv_collectives[MV_N_COLLECTIVES];

/* The one with exactly this name, or NULL. */
const MvCollective *mv_find_collective(const char *name);

/* The one that a user typed, or the first if `typed` is NULL. */
const MvCollective *mv_choose_collective(const char *typed, GError **error);

/* False for the patterns, such as a shift, which MPI has no function for. */
bool mv_collective_is_in_mpi(const MvCollective *collective);
