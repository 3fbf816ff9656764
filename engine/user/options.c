#include "options.h"

#include <string.h>

#include "calls.h"
#include "config.h"
#include "names.h"

static void add_entry(GOptionContext *context, GOptionEntry entry)
{
    g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, GETTEXT_PACKAGE);
}

static void add_entries(GOptionContext *context, MvOptions *options, const MvUsage *usage)
{
    for (int i = MV_CHOICE_ALGORITHM; (usage->sets & MV_OPTIONS_SCENARIO) && i < MV_N_CHOICES; i++)
        add_entry(context,
                  (GOptionEntry)MV_TEXT_OPTION(mv_choices[i].key, i == MV_CHOICE_RANKS ? 'n' : 0,
                                               &options->choices[i], mv_choices[i].help,
                                               mv_choices[i].placeholder));
    if (usage->own_entries != NULL)
        g_option_context_add_main_entries(context, usage->own_entries, GETTEXT_PACKAGE);
    if (usage->more_entries != NULL)
        g_option_context_add_main_entries(context, usage->more_entries, GETTEXT_PACKAGE);
    if (usage->sets & MV_OPTIONS_OUTPUT)
        add_entry(context, (GOptionEntry)MV_TEXT_OPTION("output", 'o', &options->output,
                                                        N_("Write the trace to FILE"), "FILE"));
    if (usage->sets & MV_OPTIONS_CALL)
        add_entry(context,
                  (GOptionEntry)MV_TEXT_OPTION("call", 0, &options->call,
                                               N_("One call of a program, from 1; or all"), "K"));
    if (usage->sets & MV_OPTIONS_JSON)
        add_entry(context, (GOptionEntry)MV_FLAG_OPTION("json", &options->json, N_("Print JSON")));
    if (usage->sets & MV_OPTIONS_SUMMARY)
        add_entry(context, (GOptionEntry)MV_FLAG_OPTION("summary", &options->summary,
                                                        N_("Leave out what grows with the ranks")));
    add_entry(context, (GOptionEntry){G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                      &options->operands, NULL, NULL});
}

/* GOption does not know mpirun's "-np 8", or "-n8". */
static GStrv respell(char **argv)
{
    GStrv arguments = g_new0(char *, g_strv_length(argv) + 1);

    for (size_t i = 0; argv[i] != NULL; i++) {
        bool joined = g_str_has_prefix(argv[i], "-n") && g_ascii_isdigit(argv[i][2]);

        arguments[i] = joined ? g_strconcat("--ranks=", argv[i] + 2, NULL)
                              : g_strdup(g_str_equal(argv[i], "-np") ? "-n" : argv[i]);
    }
    return arguments;
}

bool mv_options_parse(MvOptions *options, const MvUsage *usage, char **argv, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(usage->operand);
    g_autofree char *name = g_strjoin(" ", "mpiviz", *argv[0] != '\0' ? argv[0] : NULL, NULL);
    g_autofree char *example = g_strdup_printf("%s\n  %s\n", _("Example:"), usage->example);
    g_auto(GStrv) arguments = respell(argv);
    g_autoptr(GError) failure = NULL;

    if (usage->sets & MV_OPTIONS_NO_HELP)
        g_option_context_set_help_enabled(context, FALSE);
    else
        g_set_prgname(name);
    g_option_context_set_description(context, example);
    add_entries(context, options, usage);
    if (!g_option_context_parse_strv(context, &arguments, &failure))
        return mv_reject(error, _("%s; “%s --help” lists the options."), failure->message, name);

    if (options->output != NULL && (*options->output == '\0' || g_str_equal(options->output, "-")))
        return mv_reject(error, _("-o needs the name of a file, such as a.mpiviz."));
    if (g_strcmp0(options->choices[MV_CHOICE_VALUES], "") == 0)
        return mv_reject(error, _("--values is empty; list them, as in 3,1,4, or leave it out."));

    g_auto(GStrv) wanted = g_strsplit(usage->operand != NULL ? usage->operand : "", " ", -1);
    guint n_wanted = g_strv_length(wanted);
    g_autofree char *first_example = g_strndup(usage->example, strcspn(usage->example, "\n"));
    guint n_given = options->operands != NULL ? g_strv_length(options->operands) : 0;
    if (n_given > n_wanted && (usage->sets & MV_OPTIONS_MORE_OPERANDS) == 0)
        return mv_reject(error, _("“%s” is not expected here; write the command like “%s”."),
                         options->operands[n_wanted], first_example);
    if (n_given < n_wanted && (usage->sets & MV_OPTIONS_NO_OPERAND) == 0)
        return mv_reject(error, _("%s is missing; write the command like “%s”."), wanted[n_given],
                         first_example);
    return true;
}

void mv_options_clear(MvOptions *options)
{
    g_free(options->output);
    g_free(options->call);
    for (size_t i = 0; i < G_N_ELEMENTS(options->choices); i++)
        g_free(options->choices[i]);
    g_strfreev(options->operands);
}

char **mv_options_split_off_command(char **argv)
{
    for (char **argument = argv; *argument != NULL; argument++) {
        if (g_str_equal(*argument, "--")) {
            *argument = NULL;
            return argument + 1;
        }
    }
    return NULL;
}

MvTrace *mv_options_choose_call(const MvOptions *options, MvTrace *trace, GError **error)
{
    if (options->call == NULL || mv_name_matches(options->call, "all"))
        return mv_trace_ref(trace);

    int n_calls = trace->is_program ? (int)mv_program_n_calls(trace) : 1;
    int call = 0;
    if (n_calls == 0)
        mv_reject(error, _("This trace holds no calls; leave --call out."));
    else if (mv_options_number("--call", options->call, 1, n_calls, &call, error))
        return trace->is_program ? mv_program_extract(trace, (uint32_t)call - 1, error)
                                 : mv_trace_ref(trace);
    return NULL;
}

MvChoices mv_options_choices(const MvOptions *options)
{
    MvChoices choices;

    for (int i = 0; i < MV_N_CHOICES; i++)
        choices.text[i] = options->choices[i];
    choices.text[MV_CHOICE_COLLECTIVE] = options->operands != NULL ? options->operands[0] : NULL;
    return choices;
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
