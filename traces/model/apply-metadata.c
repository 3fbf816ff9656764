#include "traces/model/apply-metadata.h"

static bool check_range(const char *key, int64_t number, int64_t min, int64_t max, GError **error)
{
    return (number >= min && number <= max) ||
           mv_fail(error, MV_ERROR_INPUT, _("its “%s” is missing or out of range"), key);
}

/* `number` stays as it is if the choice was not made. */
static bool read_number(const MvChoices *choices, MvChoice choice, int min, int max, int *number,
                        GError **error)
{
    int64_t given = mv_is_numbered(choices, choice) ? choices->numbers[choice].whole : MV_ABSENT;

    if (!mv_is_chosen(choices, choice))
        return true;
    *number = (int)CLAMP(given, min, max);
    return check_range(mv_choices[choice].key, given, min, max, error);
}

static bool check_known(bool is_known, const char *key, GError **error)
{
    return is_known || mv_fail(error, MV_ERROR_INPUT, _("its “%s” is missing or unknown"), key);
}

static bool read_name(const MvChoices *choices, MvChoice choice, const char *const *names,
                      int n_names, int *index, GError **error)
{
    *index = mv_find_name(names, n_names, choices->text[choice]);
    return check_known(*index >= 0, mv_choices[choice].key, error);
}

static bool read_values(MvTrace *trace, GError **error)
{
    const MvScenarioInfo *info = trace->scenario;
    const char *typed = info->choices.text[MV_CHOICE_VALUES];
    const char *counts = info->choices.text[MV_CHOICE_COUNTS];
    MvValues *values = &trace->values;
    int type = 0;

    if (!read_name(&info->choices, MV_CHOICE_TYPE, mv_type_names, MV_N_TYPES, &type, error) ||
        !check_range("element-size", info->element_size, type == MV_TYPE_STRING ? 1 : 8,
                     type == MV_TYPE_STRING ? MV_MAX_STRING_WIDTH : 8, error) ||
        !check_range("values-first", info->first_value, MV_ABSENT + 1, INT64_MAX, error) ||
        !check_range("values-block", info->values_block, 1, INT64_MAX, error) ||
        !check_range("values-stride", info->values_stride, 0, INT64_MAX, error))
        return false;
    *values = (MvValues){.element = {(MvType)type, (uint32_t)info->element_size},
                         .first = info->first_value,
                         .block = info->values_block,
                         .stride = info->values_stride};
    return ((typed == NULL || mv_values_parse(values, typed, NULL)) &&
            (counts == NULL || mv_values_parse_counts(values, counts, trace->n_ranks, NULL))) ||
           mv_fail(error, MV_ERROR_INPUT, _("its values do not read"));
}

static const char **list_places(const MvTrace *trace, bool are_switches)
{
    const char **names = NULL;

    for (int rank = 0; trace->measured && rank < trace->n_ranks; rank++) {
        const MvRankMetadata *own = mv_rank_metadata(trace->metadata, rank);
        const char *name = are_switches ? own->switch_name : own->host;

        if (name != NULL && names == NULL)
            names = g_new0(const char *, (gsize)trace->n_ranks);
        if (name != NULL)
            names[rank] = name;
    }
    return names;
}

/* A simulated machine's hosts and switches are just numbered. */
static const char **number_places(MvTrace *trace, const char *kind, bool are_switches)
{
    const char **names = g_new0(const char *, (gsize)trace->n_ranks);

    for (int rank = 0, previous = -1; rank < trace->n_ranks; rank++) {
        int host = trace->placement->host_of[rank];
        int number = are_switches ? trace->placement->switch_of[host] : host;
        g_autofree char *name = number != previous ? g_strdup_printf("%s%d", kind, number) : NULL;

        names[rank] =
            name != NULL ? g_string_chunk_insert(trace->metadata->texts, name) : names[rank - 1];
        previous = number;
    }
    return names;
}

static bool read_machine(MvTrace *trace, const MvChoices *choices, GError **error)
{
    int topology = 0;
    int per_host = MV_MAX_RANKS;
    int per_switch = MV_MAX_RANKS;
    bool is_described = !trace->measured && mv_is_chosen(choices, MV_CHOICE_RANKS_PER_HOST);

    if (!read_name(choices, MV_CHOICE_TOPOLOGY, mv_topology_names, MV_N_TOPOLOGIES, &topology,
                   error) ||
        (is_described &&
         !read_number(choices, MV_CHOICE_RANKS_PER_HOST, 1, MV_MAX_RANKS, &per_host, error)) ||
        !read_number(choices, MV_CHOICE_HOSTS_PER_SWITCH, 1, MV_MAX_RANKS, &per_switch, error))
        return false;
    if (trace->placement == NULL && (is_described || topology == MV_SWITCHED_TREE))
        trace->placement = mv_placement_new_regular(trace->n_ranks, per_host, per_switch);
    if (is_described) {
        trace->hosts = number_places(trace, "host", false);
        trace->switches = number_places(trace, "switch", true);
    }
    trace->network = mv_network((MvTopology)topology, trace->n_ranks, trace->placement);
    return true;
}

static bool read_scenario(MvTrace *trace, MvScenarioInfo *info, GError **error)
{
    const MvChoices *choices = &info->choices;
    int op = MV_OP_SUM;

    mv_choose_whole(&info->choices, MV_CHOICE_RANKS, trace->n_ranks);
    if (!check_known(mv_is_chosen(choices, MV_CHOICE_COLLECTIVE), "collective", error) ||
        !check_known(mv_is_chosen(choices, MV_CHOICE_ALGORITHM), "algorithm", error) ||
        !check_range("tree-root", info->tree_root, 0, trace->n_ranks - 1, error) ||
        !read_number(choices, MV_CHOICE_ROOT, 0, trace->n_ranks - 1, &trace->root, error) ||
        (mv_is_chosen(choices, MV_CHOICE_OP) &&
         !read_name(choices, MV_CHOICE_OP, mv_op_names, MV_N_OPS, &op, error)))
        return false;
    trace->scenario = info;
    trace->op = (MvOp)op;
    trace->own_topology = info->own_topology;
    trace->drawing = info->drawing;
    trace->tree_root = (int)info->tree_root;
    return read_machine(trace, choices, error);
}

static bool apply_all_but_values(MvTrace *trace, GError **error)
{
    MvMetadata *metadata = mv_trace_edit_metadata(trace);

    if (!check_known(metadata->source != MV_SOURCE_UNKNOWN, "source", error) ||
        !check_range("ranks", metadata->n_ranks, 1, MV_MAX_RANKS, error))
        return false;
    /* A file must bear its number out before memory is set aside for it. */
    if (trace->file != NULL && trace->ranks.length != (size_t)metadata->n_ranks)
        return mv_fail(error, MV_ERROR_INPUT, _("it does not list every rank"));
    trace->n_ranks = (int)metadata->n_ranks;
    trace->root = -1;
    trace->measured = metadata->source != MV_SOURCE_SIMULATED;
    trace->complete = true;
    trace->values.element = (MvElement){MV_TYPE_INT64, sizeof(int64_t)};
    trace->hosts = list_places(trace, false);
    trace->switches = list_places(trace, true);
    if (trace->hosts != NULL)
        trace->placement = mv_placement_new_named(trace->n_ranks, trace->hosts, trace->switches);
    if (mv_source_is_catalogue(metadata->source))
        return read_scenario(trace, &metadata->scenario, error);
    metadata->scenario = mv_empty_scenario_info();
    if (metadata->checked_root >= 0 && metadata->checked_root < trace->n_ranks)
        trace->root = (int)metadata->checked_root;
    return true;
}

bool mv_trace_apply_metadata(MvTrace *trace, GError **error)
{
    return apply_all_but_values(trace, error) &&
           (trace->scenario == NULL || read_values(trace, error));
}

void mv_trace_apply_scenario(MvTrace *trace, const MvScenario *scenario)
{
    bool is_sound = apply_all_but_values(trace, NULL);

    g_assert(is_sound);
    trace->values = mv_values_copy(&scenario->values);
}
