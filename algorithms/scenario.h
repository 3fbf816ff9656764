/* A scenario: one call of one collective, checked and ready to simulate or run. */
#pragma once

#include "collective.h"
#include "values.h"

enum { MV_DEFAULT_RANKS = 8, MV_MAX_RANKS = 1 << 22, MV_MAX_BUFFER_ELEMENTS = INT32_MAX };

typedef enum {
    MV_CHOICE_COLLECTIVE,
    MV_CHOICE_ALGORITHM,
    MV_CHOICE_TOPOLOGY,
    MV_CHOICE_RANKS,
    MV_CHOICE_ROOT,
    MV_CHOICE_COUNT,
    MV_CHOICE_TYPE,
    MV_CHOICE_OP,
    MV_CHOICE_VALUES,
    MV_N_CHOICES
} MvChoice;

/* What the user chose, as text; NULL asks for the default. The command line, the window, a rank's
 * arguments and a trace's facts all give a scenario this way, under these keys. */
typedef struct {
    const char *text[MV_N_CHOICES];
} MvChoices;

extern const char *const mv_choice_keys[MV_N_CHOICES];

enum { MV_N_TOPOLOGIES = 1 };
extern const char *const mv_topology_names[MV_N_TOPOLOGIES];

typedef struct MvAlgorithm MvAlgorithm;

typedef struct {
    const MvCollective *collective;
    const MvAlgorithm *algorithm;
    const char *topology;
    int n_ranks;
    int root; /* 0 where the collective has none */
    uint32_t count;
    MvOp op;
    MvValues values;
} MvScenario;

/* Clear the scenario afterwards, whether or not this succeeds. */
bool mv_scenario_init(MvScenario *scenario, const MvChoices *choices, MvProblem *problem);
void mv_scenario_clear(MvScenario *scenario);

MvShape mv_scenario_shape(const MvScenario *scenario, int rank);

/* Reports the choices, then all else that a trace needs to stand without the catalogue. */
typedef void (*MvFactSink)(void *sink, const char *key, const char *value);
void mv_scenario_tell_choices(const MvScenario *scenario, MvFactSink tell, void *sink);
void mv_scenario_tell_facts(const MvScenario *scenario, MvFactSink tell, void *sink);
void mv_tell_number(MvFactSink tell, void *sink, const char *key, int64_t number);
