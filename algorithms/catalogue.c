#include "algorithms/catalogue.h"

#include <stdio.h>
#include <string.h>

#include "algorithms/cube.h"
#include "base/i18n.h"
#include "base/names.h"

#define ENTRY(algorithm) extern const MvAlgorithm algorithm;
#include "algorithms/schedules/entries.h"
#undef ENTRY

const MvAlgorithm *const mv_catalogue[] = {
#define ENTRY(algorithm) &(algorithm),
#include "algorithms/schedules/entries.h"
    NULL,
};

const MvAlgorithm *mv_catalogue_choose(MvCollectiveId collective, const char *name, GError **error)
{
    enum { CAPACITY = sizeof mv_catalogue / sizeof(const MvAlgorithm *) };
    const MvAlgorithm *algorithms[CAPACITY] = {NULL};
    const char *names[CAPACITY] = {NULL};
    int n = 0;

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        if ((*entry)->collective == collective) {
            algorithms[n] = *entry;
            names[n++] = (*entry)->name;
        }
    }

    int index = name != NULL ? mv_name_choose("", name, names, n, NULL) : 0;
    for (int i = 0; index < 0 && i < n; i++)
        if (algorithms[i]->open_mpi != NULL && mv_name_matches(name, algorithms[i]->open_mpi))
            index = i;
    for (int i = 0; index < 0 && i < n; i++)
        if (algorithms[i]->title != NULL && mv_name_matches(name, algorithms[i]->title))
            index = i;
    if (index < 0)
        mv_name_choose(_("algorithm"), name, names, n, error);
    return index >= 0 ? algorithms[index] : NULL;
}

static bool is_power_of(int n, int radix)
{
    while (n % radix == 0)
        n /= radix;
    return n == 1;
}

static bool has_cubic_levels(const MvScenario *scenario)
{
    const MvPlacement *placement = scenario->placement;

    return placement != NULL && mv_is_power_of_two(scenario->n_ranks) &&
           (long)placement->most_ranks * placement->most_hosts * placement->n_switches ==
               scenario->n_ranks;
}

/* All the conditions that a scenario meets. */
static MvConditions conditions_met(const MvScenario *scenario)
{
    int p = scenario->n_ranks;
    uint32_t m = scenario->count;
    uint32_t segment = scenario->segment;
    bool whole = segment == 0 || segment >= m;

    return (mv_is_power_of_two(p) ? MV_POWER_OF_TWO : 0) |
           (p % 2 == 0 || p == 1 ? MV_EVEN_RANKS : 0) |
           (mv_op_commutes(scenario->op) ? MV_COMMUTATIVE : 0) |
           (scenario->values.element.type == MV_TYPE_INT64 ? MV_INTEGERS : 0) |
           (scenario->grid_2d.size[0] == scenario->grid_2d.size[1] ? MV_SQUARE : 0) |
           (mv_is_power_of_two(p + 1) ? MV_FULL_BINARY_TREE : 0) |
           (scenario->arity > 1 && is_power_of(p, scenario->arity) ? MV_POWER_OF_RADIX : 0) |
           ((p - 1) % scenario->arity == 0 || p <= scenario->arity ? MV_EQUAL_CHAINS : 0) |
           (m % (uint32_t)p == 0 ? MV_EQUAL_PIECES : 0) |
           (whole || m % segment == 0 ? MV_EQUAL_SEGMENTS : 0) | (whole ? MV_ONE_SEGMENT : 0) |
           (m % 2 == 0 ? MV_EVEN_COUNT : 0) | (m > 0 ? MV_SOME_DATA : 0) |
           (has_cubic_levels(scenario) ? MV_CUBIC_LEVELS : 0);
}

bool mv_cost_is_exact(const MvScenario *scenario)
{
    MvConditions needed = scenario->algorithm->exact_if | scenario->algorithm->needs;

    return scenario->n_ranks > 1 && scenario->values.starts == NULL &&
           (needed & ~conditions_met(scenario)) == 0;
}

MvChoiceSet mv_algorithm_choices(const MvAlgorithm *algorithm)
{
    const MvChoiceSet always =
        MV_TAKES(COLLECTIVE) | MV_TAKES(ALGORITHM) | MV_TAKES(TOPOLOGY) | MV_TAKES(RANKS);

    return always | mv_collectives[algorithm->collective].choices | algorithm->choices;
}

static MvSentence list_conditions(MvConditions conditions)
{
    static const char *const phrases[MV_N_CONDITIONS] = {
        N_("the number of ranks is a power of two"),
        N_("the number of ranks is even"),
        N_("the operation is commutative"),
        N_("the type is int64"),
        N_("the number of ranks is a square"),
        N_("the number of ranks is one less than a power of two"),
        N_("the number of ranks is a power of the radix"),
        N_("the chains are equally long"),
        N_("the count is a multiple of the number of ranks"),
        N_("the segments are equally long"),
        N_("there is one segment"),
        N_("the count is even"),
        N_("all hosts and switches are full, with a power of two of ranks"),
        N_("the count is not 0"),
    };
    MvSentence list = {""};

    for (int i = 0; i < MV_N_CONDITIONS; i++) {
        size_t used = strlen(list.text);

        if ((conditions >> i & 1) != 0 && phrases[i] != NULL)
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used > 0 ? _(" and ") : "",
                     _(phrases[i]));
    }
    return list;
}

MvSentence mv_describe_needs(MvConditions needs)
{
    MvSentence sentence;

    if (needs == 0)
        snprintf(sentence.text, sizeof sentence.text, "%s", _("It has no restrictions."));
    else
        snprintf(sentence.text, sizeof sentence.text, _("It works only if %s."),
                 list_conditions(needs).text);
    return sentence;
}

MvSentence mv_describe_exactness(MvConditions exact_if)
{
    MvSentence sentence;

    if (exact_if == 0)
        snprintf(sentence.text, sizeof sentence.text, "%s", _("The formula is exact."));
    else if ((exact_if & MV_ESTIMATE) != 0)
        snprintf(sentence.text, sizeof sentence.text, "%s", _("The formula is an estimate."));
    else
        snprintf(sentence.text, sizeof sentence.text, _("The formula is exact if %s."),
                 list_conditions(exact_if).text);
    return sentence;
}

bool mv_catalogue_check_restrictions(const MvScenario *scenario, GError **error)
{
    MvConditions met = conditions_met(scenario);
    MvConditions broken = scenario->algorithm->needs & ~met;
    const MvAlgorithm *const *other = mv_catalogue;

    if (broken == 0)
        return true;
    /* Every collective has an algorithm with no restrictions. */
    while ((*other)->collective != scenario->algorithm->collective || ((*other)->needs & ~met) != 0)
        other++;
    return mv_fail(error, MV_ERROR_INPUT,
                   _("The algorithm %s for %s works only if %s; choose %s, which works here."),
                   scenario->algorithm->name, scenario->collective->name,
                   list_conditions(broken).text, (*other)->name);
}

bool mv_catalogue_fail_on_choice(const MvAlgorithm *algorithm, MvChoice choice, GError **error)
{
    const MvAlgorithm *taker = NULL;

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
        if ((mv_algorithm_choices(*entry) >> choice & 1) != 0 &&
            (taker == NULL || (taker->collective != algorithm->collective &&
                               (*entry)->collective == algorithm->collective)))
            taker = *entry;
    taker = taker != NULL ? taker : algorithm;
    return mv_fail(
        error, MV_ERROR_INPUT,
        _("The algorithm %s for %s takes no --%s; leave it out, or choose one such as %s for %s."),
        algorithm->name, mv_collectives[algorithm->collective].name, mv_choices[choice].key,
        taker->name, mv_collectives[taker->collective].name);
}
