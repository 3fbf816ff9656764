/* What a trace keeps of its scenario, so that it stands without the catalogue that made it. */
#pragma once

#include "algorithms/schedule.h"

/* Texts are untranslated, since a trace may be opened in any language. They may be NULL. */
typedef struct {
    MvChoices choices; /* All that apply are given, and none is left to its default. */

    /* As in MvValues. */
    int64_t element_size;
    int64_t first_value;
    int64_t values_block;
    int64_t values_stride;

    const char *title; /* the collective's */
    const char *algorithm_title;
    const char *purpose;
    const char *method;
    const char *conclusion;
    const char *code;
    const char *cost;
    int64_t needs; /* MvConditions */
    int64_t exact_if;

    MvTopology own_topology;
    MvDrawing drawing;
    int64_t tree_root;
    int n_phases;
    int64_t phase_ends[MV_MAX_PHASES];
    MvPhaseWords phases[MV_MAX_PHASES];
    int n_notes;
    struct {
        int64_t step;
        const char *text;
    } notes[MV_MAX_PHASES];
} MvScenarioInfo;

/* Both borrow the scenario's lists of values and counts. */
MvChoices mv_scenario_choices(const MvScenario *scenario);
MvScenarioInfo mv_scenario_info(const MvScenario *scenario);

MvScenarioInfo mv_empty_scenario_info(void);

/* Gives it an algorithm's title, and the words of its phases. */
void mv_scenario_info_set_words(MvScenarioInfo *info, const MvAlgorithm *algorithm);

/* The index of the phase that has a step, or -1. */
int mv_phase_of_step(const MvScenarioInfo *info, int64_t step);
int64_t mv_phase_first_step(const MvScenarioInfo *info, int phase);

/* As keys and values, which docs/trace-format.md lists. Reading keeps `value`, and returns false
 * for a key that is not a scenario's. */
void mv_scenario_info_write(const MvScenarioInfo *info, MvMetadataWriter write, void *sink);
bool mv_scenario_info_read(MvScenarioInfo *info, const char *key, const char *value);
