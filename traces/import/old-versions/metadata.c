#include "traces/import/old-versions/metadata.h"

#include "algorithms/catalogue.h"

/* The catalogue still has every algorithm that an older trace could name. */
static const MvAlgorithm *find_algorithm(const MvChoices *choices)
{
    const MvCollective *collective = mv_find_collective(choices->text[MV_CHOICE_COLLECTIVE]);

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
        if (&mv_collectives[(*entry)->collective] == collective &&
            g_strcmp0((*entry)->name, choices->text[MV_CHOICE_ALGORITHM]) == 0)
            return *entry;
    return NULL;
}

void mv_upgrade_metadata(MvMetadata *metadata)
{
    MvScenarioInfo *scenario = &metadata->scenario;
    const MvAlgorithm *algorithm = find_algorithm(&scenario->choices);
    if (algorithm == NULL)
        return;

    /* Versions 1 and 2 had these conditions only as English sentences. */
    if (scenario->needs == MV_ABSENT) {
        scenario->needs = algorithm->needs;
        scenario->exact_if = algorithm->exact_if;
    }
    /* The same pseudocode means the same phases. Their words say all that the old notes did. */
    if (scenario->algorithm_title == NULL && g_strcmp0(scenario->code, algorithm->code) == 0) {
        mv_scenario_info_set_words(scenario, algorithm);
        scenario->n_notes = 0;
    }
}
