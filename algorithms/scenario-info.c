#include "algorithms/scenario-info.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "algorithms/catalogue.h"

#define NOTE_PREFIX "note."
#define PHASE_PREFIX "phase."

static const char *const drawing_names[MV_N_DRAWINGS] = {
    [MV_DRAW_NETWORK] = "network",
    [MV_DRAW_BINOMIAL_TREE] = "binomial-tree",
    [MV_DRAW_OWN_TREE] = "own-tree",
    [MV_DRAW_FIRST_TREE] = "first-tree",
};

/* By their bit in MvConditions. */
static const char *const condition_names[MV_N_CONDITIONS] = {
    "power-of-two",     "even-ranks",     "commutative",  "integers",     "square",
    "full-binary-tree", "power-of-radix", "equal-chains", "equal-pieces", "equal-segments",
    "one-segment",      "even-count",     "cubic-levels", "some-data",    "estimate",
};

#define AT(member) .offset = offsetof(MvScenarioInfo, member)

static const MvField fields[] = {
    {"element-size", MV_FIELD_WHOLE, AT(element_size)},
    {"values-first", MV_FIELD_WHOLE, AT(first_value)},
    {"values-block", MV_FIELD_WHOLE, AT(values_block)},
    {"values-stride", MV_FIELD_WHOLE, AT(values_stride)},
    {"title", MV_FIELD_TEXT, AT(title)},
    {"algorithm-title", MV_FIELD_TEXT, AT(algorithm_title)},
    {"purpose", MV_FIELD_TEXT, AT(purpose)},
    {"method", MV_FIELD_TEXT, AT(method)},
    {"conclusion", MV_FIELD_TEXT, AT(conclusion)},
    {"code", MV_FIELD_TEXT, AT(code)},
    {"cost", MV_FIELD_TEXT, AT(cost)},
    {"needs", MV_FIELD_SET, AT(needs), condition_names, MV_N_CONDITIONS},
    {"exact-if", MV_FIELD_SET, AT(exact_if), condition_names, MV_N_CONDITIONS},
    {"own-topology", MV_FIELD_NAME, AT(own_topology), mv_topology_names, MV_N_TOPOLOGIES},
    {"drawing", MV_FIELD_NAME, AT(drawing), drawing_names, MV_N_DRAWINGS},
    {"tree-root", MV_FIELD_WHOLE, AT(tree_root)},
    {0},
};

/* By their bit in MvStepConditions. */
static const char *const step_condition_names[MV_N_STEP_CONDITIONS] = {
    "first", "last", "full-cube", "segmented", "swapped", "from-root", "same-sender",
};

/* Each key is followed by the numbers of the phase and of the idea, as in "idea.2.1". */
static const MvField idea_fields[] = {
    {"idea", MV_FIELD_TEXT, .offset = offsetof(MvIdea, text)},
    {"idea-if", MV_FIELD_SET, offsetof(MvIdea, conditions), step_condition_names,
     MV_N_STEP_CONDITIONS},
    {0},
};

MvChoices mv_scenario_choices(const MvScenario *scenario)
{
    const MvValues *values = &scenario->values;
    const struct {
        MvChoice choice;
        bool is_given;
        int64_t number;
    } numbers[] = {
        {MV_CHOICE_RANKS, true, scenario->n_ranks},
        {MV_CHOICE_ROOT, true, scenario->root},
        {MV_CHOICE_COUNT, values->starts == NULL, scenario->count},
        {MV_CHOICE_SHIFT, true, scenario->shift},
        {MV_CHOICE_NEIGHBOURS, true, scenario->sparse != NULL ? scenario->sparse->fan : 0},
        {MV_CHOICE_SEED, scenario->seed >= 0, scenario->seed},
        {MV_CHOICE_RADIX, true, scenario->arity},
        {MV_CHOICE_FANOUT, true, scenario->arity},
        {MV_CHOICE_SEGMENT, true, scenario->segment},
        {MV_CHOICE_RANKS_PER_HOST, scenario->ranks_per_host > 0, scenario->ranks_per_host},
        {MV_CHOICE_HOSTS_PER_SWITCH, scenario->hosts_per_switch > 0, scenario->hosts_per_switch},
    };
    MvChoices choices = {.text = {
                             [MV_CHOICE_COLLECTIVE] = scenario->collective->name,
                             [MV_CHOICE_ALGORITHM] = scenario->algorithm->name,
                             [MV_CHOICE_TOPOLOGY] = mv_topology_names[scenario->topology],
                             [MV_CHOICE_TYPE] = mv_type_names[values->element.type],
                             [MV_CHOICE_OP] = mv_op_names[scenario->op],
                             [MV_CHOICE_VALUES] = values->text,
                             [MV_CHOICE_COUNTS] = values->counts_text,
                         }};

    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (numbers[i].is_given)
            mv_choose_whole(&choices, numbers[i].choice, numbers[i].number);
    mv_unchoose(&choices, ~(mv_algorithm_choices(scenario->algorithm) | MV_TAKES(TYPE) |
                            MV_TAKES(RANKS_PER_HOST) | MV_TAKES(HOSTS_PER_SWITCH)));
    return choices;
}

static void add_note(MvScenarioInfo *info, int64_t step, const char *text)
{
    int place = 0;

    while (place < info->n_notes && info->notes[place].step != step)
        place++;
    if (place < MV_MAX_PHASES) {
        info->n_notes += place == info->n_notes;
        info->notes[place].step = step;
        info->notes[place].text = text;
    }
}

void mv_scenario_info_set_words(MvScenarioInfo *info, const MvAlgorithm *algorithm)
{
    info->algorithm_title = algorithm->title;
    for (int phase = 0; phase < MV_MAX_PHASES && algorithm->phases[phase] != NULL; phase++)
        info->phases[phase] = *algorithm->phases[phase];
}

int mv_phase_of_step(const MvScenarioInfo *info, int64_t step)
{
    for (int phase = 0; step > 0 && phase < info->n_phases; phase++)
        if (step <= info->phase_ends[phase])
            return phase;
    return -1;
}

int64_t mv_phase_first_step(const MvScenarioInfo *info, int phase)
{
    return phase > 0 && info->phase_ends[phase - 1] > 0 ? info->phase_ends[phase - 1] + 1 : 1;
}

MvScenarioInfo mv_scenario_info(const MvScenario *scenario)
{
    const MvAlgorithm *algorithm = scenario->algorithm;
    MvOutline outline = {.tree_root = scenario->root};

    mv_survey_rank(scenario, 0, &outline);

    MvScenarioInfo info = {
        .choices = mv_scenario_choices(scenario),
        .element_size = scenario->values.element.size,
        .first_value = scenario->values.first,
        .values_block = scenario->values.block,
        .values_stride = scenario->values.stride,
        .title = scenario->collective->title,
        .purpose = scenario->collective->description,
        .method = algorithm->description,
        .conclusion = algorithm->conclusion,
        .code = algorithm->code,
        .cost = algorithm->cost,
        .needs = algorithm->needs,
        .exact_if = algorithm->exact_if,
        .own_topology = algorithm->topology,
        .drawing = algorithm->drawing,
        .tree_root = outline.tree_root,
        .n_phases = outline.n_phases,
    };
    mv_scenario_info_set_words(&info, algorithm);
    for (int phase = 0; phase < outline.n_phases; phase++) {
        int64_t start = phase > 0 ? outline.ends[phase - 1] : 0;

        info.phase_ends[phase] = outline.ends[phase];
        if (outline.notes[phase] != NULL && outline.ends[phase] > start)
            add_note(&info, start + 1, outline.notes[phase]);
    }
    return info;
}

MvScenarioInfo mv_empty_scenario_info(void)
{
    MvScenarioInfo info = {};

    mv_fields_init(fields, &info);
    return info;
}

static void write_phase(const MvPhaseWords *words, int number, MvMetadataWriter write, void *sink)
{
    char key[sizeof PHASE_PREFIX + MV_NUMBER_TEXT_SIZE];

    snprintf(key, sizeof key, PHASE_PREFIX "%d", number);
    if (words->name != NULL)
        write(sink, key, words->name);
    for (int i = 0; i < MV_MAX_IDEAS && words->ideas[i].text != NULL; i++) {
        MvIdea idea = words->ideas[i];

        idea.conditions = idea.conditions != 0 ? idea.conditions : MV_ABSENT;
        snprintf(key, sizeof key, ".%d.%d", number, i + 1);
        mv_fields_write(idea_fields, &idea, key, write, sink);
    }
}

void mv_scenario_info_write(const MvScenarioInfo *info, MvMetadataWriter write, void *sink)
{
    char ends[MV_MAX_PHASES * MV_NUMBER_TEXT_SIZE] = "";
    char key[sizeof NOTE_PREFIX + MV_NUMBER_TEXT_SIZE];

    mv_choices_write(&info->choices, write, sink);
    mv_fields_write(fields, info, "", write, sink);
    for (int phase = 0; phase < info->n_phases; phase++)
        snprintf(ends + strlen(ends), MV_NUMBER_TEXT_SIZE, "%s%lld", phase > 0 ? "," : "",
                 (long long)info->phase_ends[phase]);
    write(sink, "phase-ends", ends);
    for (int phase = 0; phase < info->n_phases; phase++)
        write_phase(&info->phases[phase], phase + 1, write, sink);
    for (int i = 0; i < info->n_notes; i++) {
        snprintf(key, sizeof key, NOTE_PREFIX "%lld", (long long)info->notes[i].step);
        write(sink, key, info->notes[i].text);
    }
}

static void read_phase_ends(MvScenarioInfo *info, const char *list)
{
    for (info->n_phases = 0; *list != '\0' && info->n_phases < MV_MAX_PHASES;) {
        info->phase_ends[info->n_phases++] = strtoll(list, NULL, 10);
        list += strcspn(list, ",");
        list += *list == ',';
    }
}

/* Reads a dot and a digit from 1 to `most`. Returns the index that it stands for, or -1. */
static int read_index(const char *text, int most)
{
    return text[0] == '.' && text[1] >= '1' && text[1] < '1' + most ? text[1] - '1' : -1;
}

static bool read_phase_words(MvScenarioInfo *info, const char *key, const char *value)
{
    size_t length = strcspn(key, ".");
    int phase = read_index(key + length, MV_MAX_PHASES);
    if (phase < 0)
        return false;

    const char *rest = key + length + 2;
    const MvField *field = mv_field_find(idea_fields, key, length);
    int idea = read_index(rest, MV_MAX_IDEAS);
    if (strncmp(key, PHASE_PREFIX, strlen(PHASE_PREFIX)) == 0 && *rest == '\0')
        info->phases[phase].name = value;
    else if (field != NULL && idea >= 0 && rest[2] == '\0')
        mv_field_read(field, &info->phases[phase].ideas[idea], value);
    else
        return false;
    return true;
}

bool mv_scenario_info_read(MvScenarioInfo *info, const char *key, const char *value)
{
    const MvField *field = mv_field_find(fields, key, strlen(key));

    if (field != NULL)
        mv_field_read(field, info, value);
    else if (strcmp(key, "phase-ends") == 0)
        read_phase_ends(info, value);
    else if (strncmp(key, NOTE_PREFIX, strlen(NOTE_PREFIX)) == 0)
        add_note(info, strtoll(key + strlen(NOTE_PREFIX), NULL, 10), value);
    else
        return read_phase_words(info, key, value) || mv_choices_read(&info->choices, key, value);
    return true;
}
