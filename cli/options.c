#include "options.h"

#include "config.h"
#include "names.h"

static void add_scenario_entries(GOptionContext *context, MvOptions *options)
{
    char **choices = options->choices;
    const GOptionEntry entries[] = {
        MV_TEXT_OPTION("ranks", 'n', &choices[MV_CHOICE_RANKS],
                       N_("Number of ranks (default: that of the hosts or allocation, or 8)"), "N"),
        MV_TEXT_OPTION("root", 0, &choices[MV_CHOICE_ROOT], N_("Root rank (default: 0)"), "R"),
        MV_TEXT_OPTION("algorithm", 0, &choices[MV_CHOICE_ALGORITHM],
                       N_("One that 'mpiviz list' names (default: the first)"), "NAME"),
        MV_TEXT_OPTION("count", 0, &choices[MV_CHOICE_COUNT],
                       N_("Elements, as the MPI call means it (default: 1)"), "N"),
        MV_TEXT_OPTION("type", 0, &choices[MV_CHOICE_TYPE], N_("int64 (default), double or string"),
                       "NAME"),
        MV_TEXT_OPTION(
            "op", 0, &choices[MV_CHOICE_OP],
            N_("sum (default), prod, min, max, land, lor, lxor, band, bor, bxor or concat"),
            "NAME"),
        MV_TEXT_OPTION("values", 0, &choices[MV_CHOICE_VALUES],
                       N_("The send buffers, rank by rank"), "3,1,4"),
        MV_TEXT_OPTION("topology", 0, &choices[MV_CHOICE_TOPOLOGY],
                       N_("The network (default: the algorithm's own)"), "NAME"),
        MV_TEXT_OPTION("ts", 0, &options->model[0],
                       N_("Modelled time to start a message (default: 10)"), "T"),
        MV_TEXT_OPTION("tw", 0, &options->model[1],
                       N_("Modelled time for each element (default: 1)"), "T"),
        MV_TEXT_OPTION("th", 0, &options->model[2], N_("Modelled time for each hop (default: 0)"),
                       "T"),
        {0},
    };

    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
}

static void add_entry(GOptionContext *context, GOptionEntry entry)
{
    g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, GETTEXT_PACKAGE);
}

static void add_entries(GOptionContext *context, MvOptions *options, const MvUsage *usage)
{
    if (usage->sets & MV_OPTIONS_SCENARIO)
        add_scenario_entries(context, options);
    if (usage->own_entries != NULL)
        g_option_context_add_main_entries(context, usage->own_entries, GETTEXT_PACKAGE);
    if (usage->sets & MV_OPTIONS_OUTPUT)
        add_entry(context, (GOptionEntry)MV_TEXT_OPTION("output", 'o', &options->output,
                                                        N_("Write the trace to FILE"), "FILE"));
    if (usage->sets & MV_OPTIONS_JSON)
        add_entry(context, (GOptionEntry)MV_FLAG_OPTION("json", &options->json, N_("Print JSON")));
    if (usage->sets & MV_OPTIONS_SUMMARY)
        add_entry(context, (GOptionEntry)MV_FLAG_OPTION("summary", &options->summary,
                                                        N_("Leave out what grows with the ranks")));
    add_entry(context, (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                      &options->operands, NULL, NULL});
}

bool mv_options_parse(MvOptions *options, const MvUsage *usage, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage->operand);
    g_autofree char *name = g_strconcat("mpiviz ", argv[0], NULL);
    g_autofree char *example = g_strdup_printf("%s\n  %s\n", _("Example:"), usage->example);
    g_auto(GStrv) arguments = g_strdupv(argv);
    g_autoptr(GError) failure = NULL;

    g_set_prgname(name);
    g_option_context_set_description(context, example);
    add_entries(context, options, usage);
    if (!g_option_context_parse_strv(context, &arguments, &failure))
        return mv_reject(error, _("%s; “%s --help” lists the options."), failure->message, name);

    guint n_wanted = usage->operand != NULL;
    guint n_given = options->operands != NULL ? g_strv_length(options->operands) : 0;
    if (n_given > n_wanted)
        return mv_reject(error, _("“%s” is not expected here; write the command like “%s”."),
                         options->operands[n_wanted], usage->example);
    if (n_given < n_wanted)
        return mv_reject(error, _("%s is missing; write the command like “%s”."), usage->operand,
                         usage->example);
    return true;
}

void mv_options_clear(MvOptions *options)
{
    g_free(options->output);
    for (size_t i = 0; i < G_N_ELEMENTS(options->choices); i++)
        g_free(options->choices[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(options->model); i++)
        g_free(options->model[i]);
    g_strfreev(options->operands);
}

MvScenario *mv_options_scenario(const MvOptions *options, int default_ranks, GError **error)
{
    g_autofree char *ranks = g_strdup_printf("%d", default_ranks);
    MvChoices choices;

    for (int i = 0; i < MV_N_CHOICES; i++)
        choices.text[i] = options->choices[i];
    choices.text[MV_CHOICE_COLLECTIVE] = options->operands[0];
    if (choices.text[MV_CHOICE_RANKS] == NULL)
        choices.text[MV_CHOICE_RANKS] = ranks;
    return mv_scenario_new(&choices, error);
}

bool mv_options_model(const MvOptions *options, MvCostModel *model, GError **error)
{
    static const char *const names[] = {"--ts", "--tw", "--th"};
    double *costs[] = {&model->ts, &model->tw, &model->th};

    *model = MV_DEFAULT_COST_MODEL;
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        const char *text = options->model[i];
        char *end = NULL;

        if (text == NULL)
            continue;
        *costs[i] = g_ascii_strtod(text, &end);
        if (end == text || *end != '\0' || !(*costs[i] >= 0 && *costs[i] <= 1e100))
            return mv_reject(error,
                             _("%s cannot be “%s”; give a time from 0 to 1e100, such as 2.5."),
                             names[i], text);
    }
    return true;
}

bool mv_options_number(const char *name, const char *text, int min, int max, int *number,
                       GError **error)
{
    MvProblem problem;
    int64_t value = *number;

    if (text != NULL && !mv_parse_whole(name, text, min, max, &value, &problem))
        return mv_reject(error, "%s", problem.text);
    *number = (int)value;
    return true;
}
