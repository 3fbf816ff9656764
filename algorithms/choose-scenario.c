#include "algorithms/choose-scenario.h"

#include <math.h>
#include <string.h>

#include "algorithms/catalogue.h"
#include "base/i18n.h"
#include "base/names.h"

enum { MAX_SPARSE_VECTORS = 1 << 24 };

typedef struct {
    MvScenario *scenario;
    MvChoices choices;
    GError **error;
} Chooser;

static const char *chosen(const Chooser *chooser, MvChoice choice, const char *otherwise)
{
    return chooser->choices.text[choice] != NULL ? chooser->choices.text[choice] : otherwise;
}

/* `number` holds the default, unless the choice has a usual value. */
static bool choose_number(const Chooser *chooser, MvChoice choice, const char *what, int64_t min,
                          int64_t max, int64_t *number)
{
    const char *text = chosen(chooser, choice, mv_choices[choice].usual);

    if (mv_is_numbered(&chooser->choices, choice)) {
        *number = chooser->choices.numbers[choice].whole;
        return mv_check_whole(what, *number, min, max, chooser->error);
    }
    return text == NULL || mv_parse_whole(what, text, min, max, number, chooser->error);
}

/* A root, an operation and data are ignored where they mean nothing, so that one set of options
 * serves every collective. Ignoring any other choice would mislead. */
static bool check_choices_apply(Chooser *chooser)
{
    const MvAlgorithm *algorithm = chooser->scenario->algorithm;
    const MvChoiceSet data = MV_TAKES(COUNT) | MV_TAKES(TYPE) | MV_TAKES(VALUES);
    const MvChoiceSet others = MV_TAKES(COUNTS) | MV_TAKES(SHIFT) | MV_TAKES(NEIGHBOURS) |
                               MV_TAKES(SEED) | MV_TAKES(RADIX) | MV_TAKES(FANOUT) |
                               MV_TAKES(SEGMENT);
    MvChoiceSet idle = ~mv_algorithm_choices(algorithm);

    for (MvChoice choice = 0; choice < MV_N_CHOICES; choice++)
        if (mv_set_has(idle & others, choice) && mv_is_chosen(&chooser->choices, choice))
            return mv_catalogue_fail_on_choice(algorithm, choice, chooser->error);
    mv_unchoose(&chooser->choices, idle & data);
    return true;
}

static bool choose_algorithm(Chooser *chooser)
{
    MvScenario *scenario = chooser->scenario;

    scenario->collective =
        mv_choose_collective(chosen(chooser, MV_CHOICE_COLLECTIVE, NULL), chooser->error);
    if (scenario->collective == NULL)
        return false;
    scenario->algorithm =
        mv_catalogue_choose((MvCollectiveId)(scenario->collective - mv_collectives),
                            chosen(chooser, MV_CHOICE_ALGORITHM, NULL), chooser->error);
    if (scenario->algorithm == NULL)
        return false;

    int topology = mv_name_choose(
        _("topology"),
        chosen(chooser, MV_CHOICE_TOPOLOGY, mv_topology_names[scenario->algorithm->topology]),
        mv_topology_names, MV_N_TOPOLOGIES, chooser->error);
    scenario->topology = topology >= 0 ? (MvTopology)topology : MV_HYPERCUBE;
    return topology >= 0 && check_choices_apply(chooser);
}

/* The count at which all the values that one buffer may hold still fit in it. */
static int64_t largest_count(const MvScenario *scenario, int64_t fan)
{
    int64_t a_rank = MV_MAX_BUFFER_ELEMENTS / scenario->n_ranks;

    if (scenario->algorithm->collective == MV_BLOCK_FETCH)
        return (int64_t)cbrt((double)a_rank);
    if (scenario->algorithm->collective == MV_SPARSE_EXCHANGE)
        return a_rank / (3 * fan + 1);
    if (scenario->collective->values == MV_VALUES_BLOCK_A_PAIR ||
        (scenario->collective->choices & MV_TAKES(COUNTS)) != 0)
        return a_rank;
    return MV_MAX_BUFFER_ELEMENTS;
}

static bool choose_sizes(const Chooser *chooser)
{
    MvScenario *scenario = chooser->scenario;
    const char *counts = chosen(chooser, MV_CHOICE_COUNTS, NULL);
    int64_t n_ranks = 1;
    int64_t root = 0;
    int64_t count = scenario->collective->default_count;

    if (!choose_number(chooser, MV_CHOICE_RANKS, _("The number of ranks"), 1, MV_MAX_RANKS,
                       &n_ranks))
        return false;
    scenario->n_ranks = (int)n_ranks;
    scenario->grid_2d = mv_grid(scenario->n_ranks, 2);
    scenario->grid_3d = mv_grid(scenario->n_ranks, 3);

    int64_t most_neighbours =
        n_ranks - 1 < MAX_SPARSE_VECTORS / n_ranks ? n_ranks - 1 : MAX_SPARSE_VECTORS / n_ranks;
    int64_t fan = most_neighbours < 2 ? most_neighbours : 2;
    scenario->seed = -1;
    if (!choose_number(chooser, MV_CHOICE_ROOT, _("The root"), 0, n_ranks - 1, &root) ||
        !choose_number(chooser, MV_CHOICE_NEIGHBOURS, _("The number of neighbours"), 0,
                       most_neighbours, &fan) ||
        !choose_number(chooser, MV_CHOICE_SEED, _("The seed"), 0, INT64_MAX, &scenario->seed) ||
        !choose_number(chooser, MV_CHOICE_COUNT, _("The count"), 0, largest_count(scenario, fan),
                       &count))
        return false;
    if (mv_is_chosen(&chooser->choices, MV_CHOICE_COUNTS) &&
        mv_is_chosen(&chooser->choices, MV_CHOICE_COUNT))
        return mv_fail(chooser->error, MV_ERROR_INPUT,
                       _("The counts replace the count; give only one of the two."));
    scenario->root = mv_collective_is_rooted(scenario->collective) ? (int)root : 0;
    scenario->count = (uint32_t)count;
    if (scenario->algorithm->collective == MV_SPARSE_EXCHANGE)
        scenario->sparse =
            mv_sparse_new(scenario->n_ranks, (int)fan, scenario->count, scenario->seed);
    if (chooser->choices.counts != NULL)
        return mv_values_set_counts(&scenario->values, chooser->choices.counts, scenario->n_ranks,
                                    chooser->error);
    return counts == NULL ||
           mv_values_parse_counts(&scenario->values, counts, scenario->n_ranks, chooser->error);
}

static bool choose_tuning(const Chooser *chooser)
{
    MvScenario *scenario = chooser->scenario;
    bool has_fanout = (scenario->algorithm->choices & MV_TAKES(FANOUT)) != 0;
    int64_t shift = 0;
    int64_t radix = 0;
    int64_t fanout = 0;
    int64_t segment = 0;

    if (!choose_number(chooser, MV_CHOICE_SHIFT, _("The shift"), -MV_MAX_RANKS, MV_MAX_RANKS,
                       &shift) ||
        !choose_number(chooser, MV_CHOICE_RADIX, _("The radix"), 2, MV_MAX_ARITY, &radix) ||
        !choose_number(chooser, MV_CHOICE_FANOUT, _("The fan-out"), 1, MV_MAX_ARITY, &fanout) ||
        !choose_number(chooser, MV_CHOICE_SEGMENT, _("The segment size"), 0, MV_MAX_BUFFER_ELEMENTS,
                       &segment))
        return false;
    scenario->shift = (int)shift;
    scenario->arity = (int)(has_fanout ? fanout : radix);
    scenario->segment = (uint32_t)segment;
    return true;
}

/* Undescribed, all ranks share a host, as they do on a laptop. */
static bool choose_placement(const Chooser *chooser)
{
    MvScenario *scenario = chooser->scenario;
    int64_t per_host = 0;
    int64_t per_switch = 0;

    if (!choose_number(chooser, MV_CHOICE_RANKS_PER_HOST, _("The ranks on a host"), 1, MV_MAX_RANKS,
                       &per_host) ||
        !choose_number(chooser, MV_CHOICE_HOSTS_PER_SWITCH, _("The hosts on a switch"), 1,
                       MV_MAX_RANKS, &per_switch))
        return false;
    scenario->ranks_per_host = per_host == 0 && per_switch > 0 ? 1 : (int)per_host;
    scenario->hosts_per_switch = (int)per_switch;
    if (scenario->topology == MV_SWITCHED_TREE || scenario->algorithm->follows_placement)
        scenario->placement = mv_placement_new_regular(
            scenario->n_ranks,
            scenario->ranks_per_host > 0 ? scenario->ranks_per_host : MV_MAX_RANKS,
            per_switch > 0 ? (int)per_switch : MV_MAX_RANKS);
    return true;
}

/* Strings have one operator and concat has one type, so either implies the other. */
static bool choose_type_and_op(const Chooser *chooser)
{
    MvScenario *scenario = chooser->scenario;
    bool reduces = mv_collective_reduces(scenario->collective);
    int op = mv_name_choose(_("operation"), chosen(chooser, MV_CHOICE_OP, "sum"), mv_op_names,
                            MV_N_OPS, chooser->error);
    if (op < 0)
        return false;
    int type = mv_name_choose(
        _("type"), chosen(chooser, MV_CHOICE_TYPE, op == MV_OP_CONCAT ? "string" : "int64"),
        mv_type_names, MV_N_TYPES, chooser->error);
    if (type < 0)
        return false;
    if (type == MV_TYPE_STRING && chosen(chooser, MV_CHOICE_OP, NULL) == NULL)
        op = MV_OP_CONCAT;

    scenario->op = reduces ? (MvOp)op : MV_OP_SUM;
    scenario->values.element = (MvElement){(MvType)type, sizeof(int64_t)};
    if (!reduces || mv_op_function((MvOp)op, (MvType)type) != NULL)
        return true;
    return mv_fail(chooser->error, MV_ERROR_INPUT,
                   _("The operation %s is not defined on the type %s; choose the type %s, or an "
                     "operation such as %s."),
                   mv_op_names[op], mv_type_names[type], op == MV_OP_CONCAT ? "string" : "int64",
                   type == MV_TYPE_STRING ? "concat" : "sum");
}

/* Makes a string as wide as the longest that the call can produce, so that none is cut. */
static bool choose_width(MvScenario *scenario, uint64_t n_values, GError **error)
{
    MvValues *values = &scenario->values;
    bool joins = mv_collective_reduces(scenario->collective);
    uint64_t block = (uint64_t)values->block;
    size_t width = 1;

    /* Generated values grow along a block, so its last one decides. */
    if (joins) {
        for (uint64_t i = values->typed != NULL ? 0 : block - 1; i < block; i++) {
            size_t length = 0;

            for (uint64_t index = i; index < n_values; index += block)
                length += mv_values_length(values, index);
            width = length > width ? length : width;
        }
    }
    for (uint64_t i = 0; !joins && i < values->n_typed; i++)
        width = mv_values_length(values, i) > width ? mv_values_length(values, i) : width;
    for (int rank = 0; !joins && values->typed == NULL && rank < scenario->n_ranks; rank++) {
        uint64_t end = values->starts != NULL ? values->starts[rank + 1] : n_values;
        size_t length = end > 0 ? mv_values_length(values, end - 1) : 0;

        width = length > width ? length : width;
    }
    values->element.size = (uint32_t)width;
    return width <= MV_MAX_STRING_WIDTH ||
           mv_fail(error, MV_ERROR_INPUT,
                   _("A string would grow to %zu bytes, over the limit of %d; choose shorter "
                     "values or fewer ranks."),
                   width, MV_MAX_STRING_WIDTH);
}

/* Sets the rule for generated values, and returns how many there are. */
static uint64_t lay_out_values(MvScenario *scenario, const char **explanation)
{
    MvValues *values = &scenario->values;
    MvShape last = scenario->collective->shape(scenario, scenario->n_ranks - 1);
    uint64_t n_values = last.first_value + last.size[MV_INPUT];

    values->first = 1;
    values->block = scenario->count;
    values->stride = scenario->n_ranks;
    switch (scenario->collective->values) {
    case MV_VALUES_ONE_BLOCK:
        values->first = 42;
        values->stride = 1;
        *explanation = _("the count");
        return scenario->count;
    case MV_VALUES_BLOCK_A_RANK:
        *explanation = values->starts != NULL ? _("the sum of the counts") : _("ranks × count");
        return mv_block_start(scenario, scenario->n_ranks);
    case MV_VALUES_BLOCK_A_PAIR:
        values->block *= scenario->n_ranks;
        *explanation = _("ranks × ranks × count");
        return n_values;
    default:
        values->block = (int64_t)n_values;
        values->stride = 1;
        *explanation = _("all the ranks' data");
        return n_values;
    }
}

static bool choose_values(const Chooser *chooser)
{
    MvScenario *scenario = chooser->scenario;
    MvValues *values = &scenario->values;
    const char *explanation = NULL;
    unsigned long long needed = lay_out_values(scenario, &explanation);

    values->block = values->block > 0 ? values->block : 1;
    if (!mv_values_parse(values, chosen(chooser, MV_CHOICE_VALUES, ""), chooser->error))
        return false;
    if (values->typed != NULL && values->n_typed != needed)
        return mv_fail(
            chooser->error, MV_ERROR_INPUT,
            ngettext("This %s takes %llu value (%s), not %llu; change the values or the count.",
                     "This %s takes %llu values (%s), not %llu; change the values or the count.",
                     needed),
            scenario->collective->name, needed, explanation, (unsigned long long)values->n_typed);
    return values->element.type != MV_TYPE_STRING || choose_width(scenario, needed, chooser->error);
}

bool mv_scenario_init(MvScenario *scenario, const MvChoices *choices, GError **error)
{
    Chooser chooser = {scenario, *choices, error};

    *scenario = (MvScenario){};
    return choose_algorithm(&chooser) && choose_sizes(&chooser) && choose_tuning(&chooser) &&
           choose_placement(&chooser) && choose_type_and_op(&chooser) &&
           mv_catalogue_check_restrictions(scenario, error) && choose_values(&chooser);
}

void mv_scenario_clear(MvScenario *scenario)
{
    mv_values_clear(&scenario->values);
    mv_sparse_free(scenario->sparse);
    mv_placement_free(scenario->placement);
}
