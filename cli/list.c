/* mpiviz list */
#include <stdio.h>

#include "algorithms/catalogue.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/text.h"
#include "engine/options.h"
#include "viz/teaching/shipped.h"

/* Without the tags that tie its lines to the phases. */
static char *plain_code(const MvAlgorithm *algorithm)
{
    g_autoptr(GRegex) tags = g_regex_new("^[0-9+]*\\|", G_REGEX_MULTILINE, 0, NULL);

    return g_regex_replace_literal(tags, algorithm->code, -1, 0, "", 0, NULL);
}

static void write_phases(MvJson *json, const MvAlgorithm *algorithm)
{
    const MvPhaseWords *const *phases = algorithm->phases;

    mv_json_open(json, "phases", '[');
    for (int i = 0; i < MV_MAX_PHASES && phases[i] != NULL; i++)
        if (i == 0 || !g_str_equal(phases[i]->name, phases[i - 1]->name))
            mv_json_string(json, NULL, phases[i]->name);
    mv_json_close(json, ']');
}

static void write_entry(MvJson *json, const MvAlgorithm *algorithm)
{
    g_autofree char *code = plain_code(algorithm);

    mv_json_open(json, NULL, '{');
    mv_json_string(json, "collective", mv_collectives[algorithm->collective].name);
    mv_json_string(json, "name", algorithm->name);
    mv_json_string(json, "title", algorithm->title);
    mv_json_string(json, "open_mpi", algorithm->open_mpi);
    mv_json_string(json, "topology", mv_topology_names[algorithm->topology]);
    mv_json_string(json, "purpose", mv_collectives[algorithm->collective].description);
    mv_json_string(json, "description", algorithm->description);
    mv_json_string(json, "good_for", algorithm->good_for);
    write_phases(json, algorithm);
    mv_json_string(json, "pseudocode", code);
    mv_json_string(json, "cost", algorithm->cost);
    mv_json_string(json, "exactness", mv_describe_exactness(algorithm->exact_if).text);
    mv_json_string(json, "restrictions",
                   algorithm->needs != 0 ? mv_describe_needs(algorithm->needs).text : NULL);
    mv_json_open(json, "options", '[');
    for (MvChoice choice = MV_CHOICE_COUNTS; choice < MV_N_CHOICES; choice++)
        if ((mv_algorithm_choices(algorithm) >> choice & 1) != 0)
            mv_json_string(json, NULL, mv_choices[choice].key);
    mv_json_close(json, ']');
    mv_json_close(json, '}');
}

static void print_entry(const MvAlgorithm *algorithm, bool summary)
{
    printf("  %-20s %-10s %s\n", algorithm->name, mv_topology_names[algorithm->topology],
           algorithm->cost);
    if (summary)
        return;

    g_autofree char *idea =
        g_strdup_printf("%s: %s", _(algorithm->title), _(algorithm->description));
    g_autofree char *use = g_strdup_printf(_("Good for: %s"), _(algorithm->good_for));
    mv_print_paragraph(6, idea);
    mv_print_paragraph(6, use);
    if (algorithm->needs != 0)
        mv_print_paragraph(6, mv_describe_needs(algorithm->needs).text);
    if (algorithm->open_mpi != NULL)
        printf(_("      Open MPI calls it %s.\n"), algorithm->open_mpi);
}

static void print_shelf(MvShelf shelf, const char *heading)
{
    g_autoptr(GPtrArray) names = mv_shipped_list(shelf);

    printf("\n%s\n", heading);
    for (guint i = 0; i < names->len; i++)
        printf("  mpiviz %s\n", (char *)names->pdata[i]);
}

bool mv_command_list(char **argv, GError **error)
{
    const MvUsage usage = {MV_OPTIONS_JSON | MV_OPTIONS_SUMMARY, NULL, "mpiviz list --summary",
                           NULL, NULL};
    g_auto(MvOptions) options = {};

    if (!mv_options_parse(&options, &usage, argv, error))
        return false;
    if (options.json) {
        MvJson json = mv_json_begin();

        mv_json_open(&json, NULL, '[');
        for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
            write_entry(&json, *entry);
        mv_json_close(&json, ']');
        mv_json_end(&json);
        return true;
    }
    for (MvCollectiveId id = 0; id < MV_N_COLLECTIVES; id++) {
        printf("%s%s: %s\n", id > 0 ? "\n" : "", mv_collectives[id].name,
               _(mv_collectives[id].description));
        for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
            if ((*entry)->collective == id)
                print_entry(*entry, options.summary);
    }
    print_shelf(MV_LESSONS, _("Lessons:"));
    print_shelf(MV_EXAMPLES, _("Examples:"));
    return true;
}
