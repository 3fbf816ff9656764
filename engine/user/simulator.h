/* Times a schedule under a cost model, in this process. The values follow from a replay. */
#pragma once

#include "trace.h"

/* A summary keeps no message, so it is limited only by patience: about a minute. */
#define MV_MAX_SUMMARY_MESSAGES (UINT64_C(1) << 31)

/* m elements over h hops take ts + tw * m + th * h, from when both ends are ready. A rank sends
 * one message and receives one at a time. */
typedef struct {
    double ts;
    double tw;
    double th;
} MvCostModel;

#define MV_DEFAULT_COST_MODEL ((MvCostModel){.ts = 10, .tw = 1, .th = 0})

/* The scenario of some choices, with its errors as a GError. */
MvScenario *mv_scenario_new(const MvChoices *choices, GError **error);
void mv_scenario_free(MvScenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvScenario, mv_scenario_free)

/* Refuses a scenario whose trace would be too large to hold. */
bool mv_check_size(const MvScenario *scenario, bool summary_only, GError **error);

MvTrace *mv_simulate(const MvScenario *scenario, MvCostModel model, bool summary_only,
                     GCancellable *cancellable, GError **error);
