#include "engine/compare/compare.h"

#include "engine/compare/crossovers.h"
#include "engine/compare/plot-comparison.h"

enum { LARGEST_COUNT = 1 << 20, MOST_RANKS = 1 << 12 };

static void fill_row(const MvComparison *comparison, MvContender *contender,
                     GCancellable *cancellable)
{
    MvChoices choices = mv_contender_choices(comparison, contender);
    g_autoptr(MvScenario) scenario = mv_scenario_new(&choices, NULL);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(MvTrace) trace =
        mv_simulate(scenario, comparison->model, true, cancellable, &refusal);

    if (trace == NULL) {
        contender->refusal = g_strdup(refusal->message);
        return;
    }
    contender->totals = trace->totals;
    contender->load = mv_rank_load(scenario, cancellable);
    contender->congestion = (int)trace->metadata->congestion;
}

bool mv_comparison_finish(MvComparison *comparison, GCancellable *cancellable, GError **error)
{
    for (guint i = 0; i < comparison->contenders->len; i++) {
        MvContender *contender = mv_contender(comparison, i);

        if (mv_contender_is_simulated(contender))
            fill_row(comparison, contender, cancellable);
        for (guint k = 0; k < comparison->n_points; k++) {
            if (g_cancellable_set_error_if_cancelled(cancellable, error))
                return false;
            contender->modelled[k] =
                mv_time_at(comparison, contender, comparison->points[k], comparison->model);
        }
    }
    mv_find_crossovers(comparison);
    mv_plot_comparison(comparison);
    return true;
}

/* From the number of ranks up, counts are its multiples, which every algorithm cuts evenly. */
static void choose_points(MvComparison *comparison)
{
    int64_t n = comparison->n_ranks;
    bool over_count = comparison->axis == MV_OVER_COUNT;
    int64_t last = over_count ? MAX(LARGEST_COUNT, 16 * n) : MAX(MOST_RANKS, n);

    for (int64_t x = over_count ? 1 : 2; x <= last && comparison->n_points < MV_MAX_POINTS;
         x = over_count && x < n && 2 * x > n ? n : 2 * x)
        comparison->points[comparison->n_points++] = (double)x;
}

MvComparison *mv_compare(const MvChoices *choices, MvAxis axis, GCancellable *cancellable,
                         GError **error)
{
    g_autoptr(MvComparison) comparison = mv_comparison_new(choices, axis, error);
    if (comparison == NULL)
        return NULL;

    choose_points(comparison);
    return mv_comparison_finish(comparison, cancellable, error) ? g_steal_pointer(&comparison)
                                                                : NULL;
}
