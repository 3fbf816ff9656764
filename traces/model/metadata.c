#include "traces/model/metadata.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

const char *const mv_source_names[MV_N_SOURCES] = {
    [MV_SOURCE_SIMULATED] = "simulated",
    [MV_SOURCE_MPI] = "mpi",
    [MV_SOURCE_RMA] = "rma",
    [MV_SOURCE_VERBS] = "verbs",
    [MV_SOURCE_RECORDED] = "recorded",
    [MV_SOURCE_OTF2] = "otf2",
};

const char *const mv_result_check_names[MV_N_COMPARISONS] = {
    [MV_RESULT_EQUAL] = "equal",
    [MV_RESULT_CLOSE] = "close",
    [MV_RESULT_DIFFERENT] = "different",
    [MV_TOO_LARGE_TO_COMPARE] = "too-large",
};

const char *const mv_obstacle_names[MV_N_OBSTACLES] = {
    [MV_OBSTACLE_ASKED] = "asked",
    [MV_OBSTACLE_OTHER_LIBRARY] = "other-library",
    [MV_OBSTACLE_OTHER_RELEASE] = "other-release",
    [MV_OBSTACLE_OTHER_LAYOUT] = "other-layout",
};

MvMetadata *mv_metadata_new(void)
{
    const double unknown = (double)NAN;
    MvMetadata *metadata = g_new(MvMetadata, 1);

    *metadata = (MvMetadata){
        .scenario = mv_empty_scenario_info(),
        .congestion = unknown,
        .flat_host_crossings = unknown,
        .flat_switch_crossings = unknown,
        .n_repeats = unknown,
        .checked_root = unknown,
        .times = {unknown, unknown, unknown, unknown},
        .library_times = {unknown, unknown, unknown, unknown},
        .omitted_functions = g_tree_new((GCompareFunc)strcmp),
        .unrecorded_functions = g_tree_new((GCompareFunc)strcmp),
        .ranks = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .texts = g_string_chunk_new(256),
    };
    return metadata;
}

void mv_metadata_free(MvMetadata *metadata)
{
    g_tree_unref(metadata->omitted_functions);
    g_tree_unref(metadata->unrecorded_functions);
    g_hash_table_unref(metadata->ranks);
    g_string_chunk_free(metadata->texts);
    g_free(metadata);
}

const char *mv_metadata_keep(MvMetadata *metadata, const char *text)
{
    g_autofree char *clean = text != NULL ? mv_clean_text(text, -1) : NULL;

    return clean != NULL ? g_string_chunk_insert_const(metadata->texts, clean) : NULL;
}

void mv_metadata_set_scenario(MvMetadata *metadata, MvScenarioInfo scenario)
{
    for (MvChoice choice = 0; choice < MV_N_CHOICES; choice++)
        scenario.choices.text[choice] = mv_metadata_keep(metadata, scenario.choices.text[choice]);
    metadata->scenario = scenario;
    metadata->n_ranks = scenario.choices.numbers[MV_CHOICE_RANKS].whole;
}

const MvRankMetadata *mv_rank_metadata(const MvMetadata *metadata, int rank)
{
    static const MvRankMetadata nothing;
    const MvRankMetadata *found = g_hash_table_lookup(metadata->ranks, GINT_TO_POINTER(rank));

    return found != NULL ? found : &nothing;
}

MvRankMetadata *mv_edit_rank_metadata(MvMetadata *metadata, int rank)
{
    if (!g_hash_table_contains(metadata->ranks, GINT_TO_POINTER(rank)))
        g_hash_table_insert(metadata->ranks, GINT_TO_POINTER(rank), g_new0(MvRankMetadata, 1));
    return g_hash_table_lookup(metadata->ranks, GINT_TO_POINTER(rank));
}

void mv_metadata_omit_function(MvMetadata *metadata, const char *function, int64_t n_calls)
{
    if (n_calls > 0)
        g_tree_insert(metadata->omitted_functions, (char *)mv_metadata_keep(metadata, function),
                      GSIZE_TO_POINTER(n_calls));
}

void mv_metadata_add_unrecorded(MvMetadata *metadata, const char *function)
{
    g_tree_insert(metadata->unrecorded_functions, (char *)mv_metadata_keep(metadata, function),
                  NULL);
}

static gboolean is_cut(void *rank, void *rank_metadata, void *unused)
{
    return ((const MvRankMetadata *)rank_metadata)->cut != MV_NOT_CUT;
}

bool mv_metadata_has_gaps(const MvMetadata *metadata)
{
    return metadata->n_omitted_receives > 0 || metadata->n_omitted_collectives > 0 ||
           metadata->n_omitted_peers > 0 || g_tree_nnodes(metadata->omitted_functions) > 0 ||
           g_tree_nnodes(metadata->unrecorded_functions) > 0 ||
           g_hash_table_find(metadata->ranks, is_cut, NULL) != NULL;
}
