/* Every algorithm. A collective's first entry is its default. */
#pragma once

#include "schedule.h"

/* Ends with NULL. */
extern const MvAlgorithm *const mv_catalogue[];

/* Finds a collective's algorithm by name, or its default if `name` is NULL. */
const MvAlgorithm *mv_catalogue_choose(MvCollectiveId collective, const char *name,
                                       MvProblem *problem);
