#include "scenario.h"

#include <stdio.h>

#include "catalogue.h"
#include "i18n.h"
#include "names.h"

const char *const mv_choice_keys[MV_N_CHOICES] = {
    "collective", "algorithm", "topology", "ranks", "root", "count", "type", "op", "values"};
const char *const mv_topology_names[MV_N_TOPOLOGIES] = {"hypercube"};

static const char *chosen(const MvChoices *choices, MvChoice choice, const char *otherwise)
{
    return choices->text[choice] != NULL ? choices->text[choice] : otherwise;
}

static bool choose_algorithm(MvScenario *scenario, const MvChoices *choices, MvProblem *problem)
{
    const char *names[MV_N_COLLECTIVES];

    for (int i = 0; i < MV_N_COLLECTIVES; i++)
        names[i] = mv_collectives[i].name;
    int collective =
        mv_name_choose(_("collective"), chosen(choices, MV_CHOICE_COLLECTIVE, names[0]), names,
                       MV_N_COLLECTIVES, problem);
    if (collective < 0)
        return false;
    scenario->collective = &mv_collectives[collective];
    scenario->algorithm = mv_catalogue_choose((MvCollectiveId)collective,
                                              choices->text[MV_CHOICE_ALGORITHM], problem);
    if (scenario->algorithm == NULL)
        return false;

    int topology = mv_name_choose(
        _("topology"), chosen(choices, MV_CHOICE_TOPOLOGY, scenario->algorithm->topology),
        mv_topology_names, MV_N_TOPOLOGIES, problem);
    if (topology < 0)
        return false;
    scenario->topology = mv_topology_names[topology];
    return true;
}

static bool choose_sizes(MvScenario *scenario, const MvChoices *choices, MvProblem *problem)
{
    const MvCollective *collective = scenario->collective;
    int64_t n_ranks = MV_DEFAULT_RANKS;
    int64_t root = 0;
    int64_t count = 0;

    if (choices->text[MV_CHOICE_RANKS] != NULL &&
        !mv_parse_whole(_("The number of ranks"), choices->text[MV_CHOICE_RANKS], 1, MV_MAX_RANKS,
                        &n_ranks, problem))
        return false;

    /* The largest buffer has a block for each rank, or two blocks of scratch space. */
    bool per_rank = collective->input == MV_ROOT_HAS_ALL || collective->result == MV_ROOT_HAS_ALL;
    if (!mv_parse_whole(_("The root"), chosen(choices, MV_CHOICE_ROOT, "0"), 0, n_ranks - 1, &root,
                        problem) ||
        !mv_parse_whole(_("The count"), chosen(choices, MV_CHOICE_COUNT, "1"), 0,
                        MV_MAX_BUFFER_ELEMENTS / (per_rank ? n_ranks : 2), &count, problem))
        return false;
    scenario->n_ranks = (int)n_ranks;
    scenario->root = collective->rooted ? (int)root : 0;
    scenario->count = (uint32_t)count;
    return true;
}

/* Strings have one operator and concat has one type, so either implies the other. */
static bool choose_type_and_op(MvScenario *scenario, const MvChoices *choices, MvProblem *problem)
{
    int op = mv_name_choose(_("operation"), chosen(choices, MV_CHOICE_OP, "sum"), mv_op_names,
                            MV_N_OPS, problem);
    if (op < 0)
        return false;
    int type = mv_name_choose(
        _("type"), chosen(choices, MV_CHOICE_TYPE, op == MV_OP_CONCAT ? "string" : "int64"),
        mv_type_names, MV_N_TYPES, problem);
    if (type < 0)
        return false;
    if (type == MV_TYPE_STRING && choices->text[MV_CHOICE_OP] == NULL)
        op = MV_OP_CONCAT;

    scenario->op = (MvOp)op;
    scenario->values.element = (MvElement){(MvType)type, sizeof(int64_t)};
    if (!scenario->collective->reduces || mv_op_function((MvOp)op, (MvType)type) != NULL)
        return true;
    return mv_refuse(problem,
                     _("The operation %s is not defined on the type %s; choose the type %s, or an "
                       "operation such as %s."),
                     mv_op_names[op], mv_type_names[type], op == MV_OP_CONCAT ? "string" : "int64",
                     type == MV_TYPE_STRING ? "concat" : "sum");
}

/* Makes a string as wide as the longest that the call can produce, so that none is cut. */
static bool choose_width(MvScenario *scenario, uint64_t n_blocks, MvProblem *problem)
{
    MvValues *values = &scenario->values;
    size_t width = 1;

    /* Generated values grow along a block, so its last one decides. */
    for (uint32_t i = values->typed != NULL ? 0 : scenario->count - 1; i < scenario->count; i++) {
        size_t length = 0;

        for (uint64_t block = 0; block < n_blocks; block++) {
            length = (scenario->collective->reduces ? length : 0) +
                     mv_values_length(values, block * scenario->count + i);
            width = length > width ? length : width;
        }
    }
    values->element.size = (uint32_t)width;
    return width <= MV_MAX_STRING_WIDTH ||
           mv_refuse(problem,
                     _("A string would grow to %zu bytes, over the limit of %d; choose shorter "
                       "values or fewer ranks."),
                     width, MV_MAX_STRING_WIDTH);
}

static bool choose_values(MvScenario *scenario, const MvChoices *choices, MvProblem *problem)
{
    MvValues *values = &scenario->values;
    bool one_block = scenario->collective->input == MV_ROOT_HAS_ONE;
    uint64_t n_blocks = one_block ? 1 : (uint64_t)scenario->n_ranks;
    uint64_t needed = n_blocks * scenario->count;

    values->first = one_block ? 42 : 1;
    values->block = scenario->count > 0 ? scenario->count : 1;
    values->stride = (int64_t)n_blocks;
    if (!mv_values_parse(values, chosen(choices, MV_CHOICE_VALUES, ""), problem))
        return false;
    if (values->typed != NULL && values->n_typed != needed)
        return mv_refuse(
            problem,
            ngettext("This %s takes %llu value (%s), not %llu; change the values or the count.",
                     "This %s takes %llu values (%s), not %llu; change the values or the count.",
                     needed),
            scenario->collective->name, (unsigned long long)needed,
            one_block ? _("the count") : _("ranks × count"), (unsigned long long)values->n_typed);
    return values->element.type != MV_TYPE_STRING || choose_width(scenario, n_blocks, problem);
}

bool mv_scenario_init(MvScenario *scenario, const MvChoices *choices, MvProblem *problem)
{
    *scenario = (MvScenario){0};
    return choose_algorithm(scenario, choices, problem) &&
           choose_sizes(scenario, choices, problem) &&
           choose_type_and_op(scenario, choices, problem) &&
           choose_values(scenario, choices, problem);
}

void mv_scenario_clear(MvScenario *scenario)
{
    mv_values_clear(&scenario->values);
}

MvShape mv_scenario_shape(const MvScenario *scenario, int rank)
{
    const MvCollective *collective = scenario->collective;
    const MvAlgorithm *algorithm = scenario->algorithm;
    bool is_root = rank == scenario->root;
    uint32_t inputs = (uint32_t)mv_holding_blocks(collective->input, scenario->n_ranks, is_root);
    uint32_t results = (uint32_t)mv_holding_blocks(collective->result, scenario->n_ranks, is_root);
    MvShape shape = {.start_buffer = collective->in_place && inputs > 0 ? MV_RESULT : MV_INPUT};

    shape.size[MV_INPUT] = collective->in_place ? 0 : inputs * scenario->count;
    shape.size[MV_RESULT] = results * scenario->count;
    shape.size[MV_SCRATCH] = algorithm->scratch != NULL ? algorithm->scratch(scenario, rank) : 0;
    if (collective->input == MV_EACH_HAS_ONE)
        shape.first_value = (uint64_t)rank * scenario->count;
    return shape;
}

void mv_tell_number(MvFactSink tell, void *sink, const char *key, int64_t number)
{
    char text[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(number, text);
    tell(sink, key, text);
}

void mv_scenario_tell_choices(const MvScenario *scenario, MvFactSink tell, void *sink)
{
    tell(sink, "collective", scenario->collective->name);
    tell(sink, "algorithm", scenario->algorithm->name);
    tell(sink, "topology", scenario->topology);
    mv_tell_number(tell, sink, "ranks", scenario->n_ranks);
    if (scenario->collective->rooted)
        mv_tell_number(tell, sink, "root", scenario->root);
    mv_tell_number(tell, sink, "count", scenario->count);
    tell(sink, "type", mv_type_names[scenario->values.element.type]);
    if (scenario->collective->reduces)
        tell(sink, "op", mv_op_names[scenario->op]);
    if (scenario->values.text != NULL)
        tell(sink, "values", scenario->values.text);
}

void mv_scenario_tell_facts(const MvScenario *scenario, MvFactSink tell, void *sink)
{
    const MvAlgorithm *algorithm = scenario->algorithm;
    int n_rounds = algorithm->count_rounds(scenario);

    mv_scenario_tell_choices(scenario, tell, sink);
    mv_tell_number(tell, sink, "element-size", scenario->values.element.size);
    mv_tell_number(tell, sink, "values-first", scenario->values.first);
    mv_tell_number(tell, sink, "values-block", scenario->values.block);
    mv_tell_number(tell, sink, "values-stride", scenario->values.stride);
    mv_tell_number(tell, sink, "tree-root",
                   algorithm->tree_root != NULL ? algorithm->tree_root(scenario) : scenario->root);
    tell(sink, "result-at", scenario->collective->result == MV_EACH_HAS_ONE ? "all" : "root");
    tell(sink, "title", scenario->collective->title);
    tell(sink, "purpose", scenario->collective->description);
    tell(sink, "method", algorithm->description);
    for (int round = 1; algorithm->note != NULL && round <= n_rounds; round++) {
        const char *note = algorithm->note(scenario, round);
        char key[32];

        if (note != NULL) {
            snprintf(key, sizeof key, "note.%d", round);
            tell(sink, key, note);
        }
    }
}
