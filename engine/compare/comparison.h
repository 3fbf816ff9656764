/* The algorithms in a comparison, and their times. */
#pragma once

#include "analysis/plot.h"
#include "engine/compare/bounds.h"
#include "engine/simulate/simulator.h"

enum { MV_MAX_POINTS = 32 };

typedef enum { MV_OVER_COUNT, MV_OVER_RANKS, MV_N_AXES } MvAxis;

extern const char *const mv_axis_names[MV_N_AXES];

/* The arrays are by point, and NaN where there is no figure. Measured times are nanoseconds. */
typedef struct {
    const MvAlgorithm *algorithm; /* NULL for the MPI library's own choice */
    char *refusal;                /* why it cannot do the scenario as given, or NULL */
    MvTopology topology;
    MvTotals totals;
    MvRankLoad load;
    int congestion;
    double modelled[MV_MAX_POINTS];
    double measured[MV_MAX_POINTS];
    double spread[MV_MAX_POINTS];
} MvContender;

typedef struct {
    const MvContender *below; /* the faster one before the crossing */
    const MvContender *above;
    double at;
    bool takes_lead; /* No other is faster there. */
} MvCrossover;

typedef struct {
    MvChoices choices;
    MvCostModel model;
    const MvCollective *collective;
    int n_ranks;
    uint32_t count;
    MvBounds bounds;
    MvAxis axis;
    double points[MV_MAX_POINTS];
    guint n_points;
    GArray *contenders;  /* MvContender */
    GArray *crossovers;  /* MvCrossover, in rising order */
    bool skipped_points; /* Some had too many messages to be worth the wait. */

    /* After a measurement, the model is the one that was fitted to it. */
    bool is_measured;
    bool shared_cores;
    guint own_point; /* that has the scenario's count */
    double median_error;
    double worst_error;

    MvPlot plot;
    GStringChunk *texts;
} MvComparison;

void mv_comparison_free(MvComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvComparison, mv_comparison_free)

static inline MvContender *mv_contender(const MvComparison *comparison, guint index)
{
    return &g_array_index(comparison->contenders, MvContender, index);
}

static inline bool mv_contender_is_simulated(const MvContender *contender)
{
    return contender->algorithm != NULL && contender->refusal == NULL;
}

/* The algorithm's usual name. */
const char *mv_contender_title(const MvContender *contender);

/* The comparison's choices, less those that the algorithm does not take. */
MvChoices mv_contender_choices(const MvComparison *comparison, const MvContender *contender);

/* Chooses the contenders, with nothing simulated yet. */
MvComparison *mv_comparison_new(const MvChoices *choices, MvAxis axis, GError **error);

void mv_add_contender(MvComparison *comparison, const MvAlgorithm *algorithm);

/* These take a point of the axis, and give NULL or NaN where the algorithm does not apply. */
MvScenario *mv_scenario_at(const MvComparison *comparison, const MvContender *contender, double x);
double mv_time_at(MvComparison *comparison, const MvContender *contender, double x,
                  MvCostModel model);
