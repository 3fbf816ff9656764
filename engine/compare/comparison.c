#include "engine/compare/comparison.h"

#include "algorithms/catalogue.h"
#include "algorithms/walk.h"
#include "base/text.h"

enum {
    MAX_POINT_MESSAGES = 1 << 20, /* A curve has a score of points. */
};

const char *const mv_axis_names[MV_N_AXES] = {"count", "ranks"};

const char *mv_contender_title(const MvContender *contender)
{
    return contender->algorithm != NULL ? _(contender->algorithm->title) : _("MPI's default");
}

static void clear_contender(void *contender)
{
    g_free(((MvContender *)contender)->refusal);
}

void mv_add_contender(MvComparison *comparison, const MvAlgorithm *algorithm)
{
    MvContender contender = {.algorithm = algorithm};

    for (int i = 0; i < MV_MAX_POINTS; i++)
        contender.modelled[i] = contender.measured[i] = contender.spread[i] = (double)NAN;
    for (guint i = 0; i < comparison->contenders->len; i++)
        if (mv_contender(comparison, i)->algorithm == algorithm)
            return;
    g_array_append_val(comparison->contenders, contender);
}

static bool choose_contenders(MvComparison *comparison, GError **error)
{
    const char *list = comparison->choices.text[MV_CHOICE_ALGORITHM];
    MvCollectiveId collective = (MvCollectiveId)(comparison->collective - mv_collectives);
    g_auto(GStrv) names = g_strsplit_set(mv_or_empty(list), ",; ", -1);

    for (char **name = names; *name != NULL; name++) {
        if (**name == '\0')
            continue;

        const MvAlgorithm *algorithm = mv_catalogue_choose(collective, *name, error);
        if (algorithm == NULL)
            return false;
        mv_add_contender(comparison, algorithm);
    }

    bool wants_all = comparison->contenders->len == 0;
    for (const MvAlgorithm *const *entry = mv_catalogue; wants_all && *entry != NULL; entry++)
        if ((*entry)->collective == collective)
            mv_add_contender(comparison, *entry);
    return true;
}

MvChoices mv_contender_choices(const MvComparison *comparison, const MvContender *contender)
{
    const MvChoiceSet tuning = MV_TAKES(RADIX) | MV_TAKES(FANOUT) | MV_TAKES(SEGMENT);
    MvChoices choices = comparison->choices;

    mv_unchoose(&choices, tuning & ~contender->algorithm->choices);
    choices.text[MV_CHOICE_ALGORITHM] = contender->algorithm->name;
    return choices;
}

/* Bad choices fail for every algorithm, and then the first one's reason stands for all. */
static bool try_contenders(MvComparison *comparison, GError **error)
{
    for (guint i = 0; i < comparison->contenders->len; i++) {
        MvContender *contender = mv_contender(comparison, i);
        MvChoices choices = mv_contender_choices(comparison, contender);
        g_autoptr(GError) refusal = NULL;
        g_autoptr(MvScenario) scenario = mv_scenario_new(&choices, &refusal);

        if (scenario == NULL || !mv_check_size(scenario, true, &refusal)) {
            contender->refusal = g_strdup(refusal->message);
            continue;
        }
        contender->topology = scenario->topology;
        comparison->n_ranks = scenario->n_ranks;
        comparison->count = scenario->count;
        comparison->bounds = mv_lower_bounds(scenario);
    }
    return comparison->n_ranks > 0 ||
           mv_fail(error, MV_ERROR_INPUT, "%s", mv_contender(comparison, 0)->refusal);
}

MvComparison *mv_comparison_new(const MvChoices *choices, MvAxis axis, GError **error)
{
    g_autoptr(MvComparison) comparison = g_new0(MvComparison, 1);
    g_autoptr(MvScenario) plain = mv_scenario_new(
        &(MvChoices){.text = {[MV_CHOICE_COLLECTIVE] = choices->text[MV_CHOICE_COLLECTIVE]}},
        error);

    comparison->texts = g_string_chunk_new(256);
    comparison->choices = *choices;
    for (int i = 0; i < MV_N_CHOICES; i++)
        if (choices->text[i] != NULL)
            comparison->choices.text[i] =
                g_string_chunk_insert(comparison->texts, choices->text[i]);
    comparison->contenders = g_array_new(FALSE, FALSE, sizeof(MvContender));
    g_array_set_clear_func(comparison->contenders, clear_contender);
    comparison->crossovers = g_array_new(FALSE, FALSE, sizeof(MvCrossover));
    comparison->plot.series = g_array_new(FALSE, FALSE, sizeof(MvSeries));
    comparison->plot.landmarks = g_array_new(FALSE, FALSE, sizeof(double));
    if (plain == NULL)
        return NULL;

    comparison->collective = plain->collective;
    comparison->axis = (plain->collective->choices & MV_TAKES(COUNT)) != 0 ? axis : MV_OVER_RANKS;
    if (!mv_cost_model_parse(&comparison->model, choices, error) ||
        !choose_contenders(comparison, error) || !try_contenders(comparison, error))
        return NULL;
    return g_steal_pointer(&comparison);
}

void mv_comparison_free(MvComparison *comparison)
{
    g_array_unref(comparison->contenders);
    g_array_unref(comparison->crossovers);
    g_array_unref(comparison->plot.series);
    g_array_unref(comparison->plot.landmarks);
    g_string_chunk_free(comparison->texts);
    g_free(comparison);
}

/* Typed values and uneven blocks fit only one size. */
MvScenario *mv_scenario_at(const MvComparison *comparison, const MvContender *contender, double x)
{
    MvChoices choices = mv_contender_choices(comparison, contender);

    mv_unchoose(&choices, MV_TAKES(VALUES) | MV_TAKES(COUNTS));
    mv_choose_whole(&choices, comparison->axis == MV_OVER_COUNT ? MV_CHOICE_COUNT : MV_CHOICE_RANKS,
                    (int64_t)rint(x));
    if (comparison->axis == MV_OVER_RANKS)
        mv_unchoose(&choices, MV_TAKES(ROOT));
    return mv_scenario_new(&choices, NULL);
}

double mv_time_at(MvComparison *comparison, const MvContender *contender, double x,
                  MvCostModel model)
{
    g_autoptr(MvScenario) scenario =
        contender->algorithm != NULL ? mv_scenario_at(comparison, contender, x) : NULL;
    bool is_too_large = scenario != NULL && mv_survey(scenario).n_messages > MAX_POINT_MESSAGES;
    g_autoptr(MvTrace) trace =
        scenario != NULL && !is_too_large ? mv_simulate(scenario, model, true, NULL, NULL) : NULL;

    comparison->skipped_points |= is_too_large;
    return trace != NULL ? trace->totals.time : (double)NAN;
}
