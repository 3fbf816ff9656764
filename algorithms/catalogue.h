/* Every algorithm, and what each allows. A collective's first entry is its default. */
#pragma once

#include "algorithms/collectives.h"
#include "algorithms/schedule.h"

/* Ends with NULL. */
extern const MvAlgorithm *const mv_catalogue[];

/* Finds a collective's algorithm by its name, Open MPI's or its title, or its default if `name` is
 * NULL. */
const MvAlgorithm *mv_catalogue_choose(MvCollectiveId collective, const char *name, GError **error);

/* These refusals name an algorithm that would do. */
bool mv_catalogue_check_restrictions(const MvScenario *scenario, GError **error);
bool mv_catalogue_fail_on_choice(const MvAlgorithm *algorithm, MvChoice choice, GError **error);

/* Whether the cost formula gives the simulated time, on the algorithm's own topology with th = 0.
 */
bool mv_cost_is_exact(const MvScenario *scenario);

/* The choices that apply to an algorithm, apart from those of the simulated machine. */
MvChoiceSet mv_algorithm_choices(const MvAlgorithm *algorithm);

typedef struct {
    char text[768];
} MvSentence;

/* Translated sentences on what an algorithm needs, and on when its cost formula is exact. */
MvSentence mv_describe_needs(MvConditions needs);
MvSentence mv_describe_exactness(MvConditions exact_if);
