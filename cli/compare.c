/* mpiviz compare COLLECTIVE */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "algorithms/schedule.h"
#include "base/names.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/pictures.h"
#include "cli/run-options.h"
#include "cli/terminal.h"
#include "cli/text.h"
#include "engine/compare/compare.h"
#include "engine/compare/describe-comparison.h"
#include "engine/compare/measure.h"
#include "engine/compare/table.h"

static void write_curve(MvJson *json, const char *key, const double *values, guint n)
{
    mv_json_open(json, key, '[');
    for (guint i = 0; i < n; i++)
        mv_json_double(json, NULL, values[i]);
    mv_json_close(json, ']');
}

static void write_contender(MvJson *json, const MvComparison *comparison,
                            const MvContender *contender)
{
    static const char *const keys[] = {
        [MV_COLUMN_STEPS] = "steps",           [MV_COLUMN_MESSAGES] = "message_count",
        [MV_COLUMN_BYTES] = "bytes",           [MV_COLUMN_BUSIEST] = "busiest_bytes",
        [MV_COLUMN_CONGESTION] = "congestion", [MV_COLUMN_TIME] = "time"};
    bool has_row = mv_contender_is_simulated(contender);

    mv_json_open(json, NULL, '{');
    mv_json_string(json, "algorithm",
                   contender->algorithm != NULL ? contender->algorithm->name : "library");
    mv_json_string(json, "title", mv_contender_title(contender));
    mv_json_string(json, "refusal", contender->refusal);
    mv_json_string(json, "topology", has_row ? mv_topology_names[contender->topology] : NULL);
    for (MvTableColumn column = MV_COLUMN_STEPS; column <= MV_COLUMN_TIME; column++)
        mv_json_double(json, keys[column], mv_table_number(comparison, contender, column));
    mv_json_double(json, "most_in_a_step", has_row ? contender->load.most_in_a_step : (double)NAN);
    write_curve(json, "modelled", contender->modelled, comparison->n_points);
    if (comparison->is_measured) {
        write_curve(json, "measured", contender->measured, comparison->n_points);
        write_curve(json, "spread", contender->spread, comparison->n_points);
    }
    mv_json_close(json, '}');
}

static void write_fit(MvJson *json, const MvComparison *comparison)
{
    g_autoptr(GString) doubt = g_string_new(NULL);
    bool is_sound = mv_ranking_is_sound(comparison, doubt);

    mv_json_open(json, "fit", '{');
    mv_json_double(json, "ts", comparison->model.ts);
    mv_json_double(json, "tw", comparison->model.tw);
    mv_json_double(json, "median_error", comparison->median_error);
    mv_json_double(json, "worst_error", comparison->worst_error);
    mv_json_close(json, '}');
    mv_json_boolean(json, "shared_cores", comparison->shared_cores);
    mv_json_string(json, "doubt", is_sound ? NULL : doubt->str);
}

static void write_json(const MvComparison *comparison, const GPtrArray *rows)
{
    MvJson json = mv_json_begin();

    mv_json_open(&json, NULL, '{');
    mv_json_string(&json, "collective", comparison->collective->name);
    mv_json_integer(&json, "ranks", comparison->n_ranks);
    mv_json_integer(&json, "count", comparison->count);
    mv_json_string(&json, "over", mv_axis_names[comparison->axis]);
    write_curve(&json, "points", comparison->points, comparison->n_points);
    mv_json_open(&json, "algorithms", '[');
    for (guint i = 0; i < rows->len; i++)
        write_contender(&json, comparison, rows->pdata[i]);
    mv_json_close(&json, ']');
    mv_json_open(&json, "lower_bounds", '{');
    mv_json_double(&json, "steps", comparison->bounds.steps);
    mv_json_double(&json, "busiest_bytes", comparison->bounds.busiest_bytes);
    mv_json_close(&json, '}');
    mv_json_open(&json, "crossovers", '[');
    for (guint i = 0; i < comparison->crossovers->len; i++) {
        const MvCrossover *crossover = &g_array_index(comparison->crossovers, MvCrossover, i);

        mv_json_open(&json, NULL, '{');
        mv_json_double(&json, "at", crossover->at);
        mv_json_string(&json, "below", crossover->below->algorithm->name);
        mv_json_string(&json, "above", crossover->above->algorithm->name);
        mv_json_boolean(&json, "takes_lead", crossover->takes_lead);
        mv_json_close(&json, '}');
    }
    mv_json_close(&json, ']');
    if (comparison->is_measured)
        write_fit(&json, comparison);
    mv_json_close(&json, '}');
    mv_json_end(&json);
}

static void print_table(const MvComparison *comparison, const GPtrArray *rows)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    char alignments[MV_N_TABLE_COLUMNS + 1] = "";

    for (MvTableColumn column = 0; column < mv_n_columns(comparison); column++) {
        g_ptr_array_add(texts, g_strdup(mv_column_heading(column)));
        alignments[column] = column < MV_COLUMN_STEPS ? 'l' : 'r';
    }
    for (guint i = 0; i < rows->len + mv_has_bounds(comparison); i++)
        for (MvTableColumn column = 0; column < mv_n_columns(comparison); column++)
            g_ptr_array_add(
                texts, mv_table_text(comparison, i < rows->len ? rows->pdata[i] : NULL, column));
    mv_print_table(texts, alignments);
}

static void print_paragraphs(const char *text)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n", -1);

    putchar('\n');
    for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++)
        mv_print_paragraph(0, *paragraph);
}

static void print_text(const MvComparison *comparison, const GPtrArray *rows)
{
    g_autofree char *title = mv_describe_comparison(comparison);
    g_autofree char *notes = mv_describe_table(comparison);
    g_autofree char *verdict = mv_describe_verdict(comparison);

    printf("%s\n\n", title);
    print_table(comparison, rows);
    print_paragraphs(notes);
    print_paragraphs(verdict);
}

static MvComparison *measure(const MvRunRequest *request, GError **error)
{
    MvChoices choices = mv_options_choices(&request->common);

    if (request->run.launched || request->dry_run) {
        mv_fail(error, MV_ERROR_INPUT,
                _("A comparison starts its own job; give it no launcher and no --dry-run."));
        return NULL;
    }
    if (choices.text[MV_CHOICE_RANKS] == NULL)
        mv_choose_whole(&choices, MV_CHOICE_RANKS, request->n_usual_ranks);

    g_autoptr(GCancellable) cancellable = mv_catch_signals();
    MvComparison *comparison = mv_compare_measured(
        &choices, request->run, cancellable, isatty(STDERR_FILENO) ? mv_draw_calls : NULL, error);
    mv_erase_bar();
    return comparison;
}

static MvComparison *compare(const MvRunRequest *request, const char *over, bool measures,
                             GError **error)
{
    MvChoices choices = mv_options_choices(&request->common);
    int axis = over != NULL ? mv_name_choose(_("axis"), over, mv_axis_names, MV_N_AXES, error)
                            : MV_OVER_COUNT;

    if (axis < 0)
        return NULL;
    if (measures && axis == MV_OVER_RANKS)
        mv_fail(error, MV_ERROR_INPUT,
                _("A measurement is one job of one size; leave --over out."));
    else
        return measures ? measure(request, error) : mv_compare(&choices, (MvAxis)axis, NULL, error);
    return NULL;
}

static bool asks_for_plot(char **argv)
{
    for (; *argv != NULL && !g_str_equal(*argv, "--"); argv++)
        if (g_str_equal(*argv, "-o") ||
            g_str_has_prefix(*argv + (strspn(*argv, "-") > 1), "-output"))
            return true;
    return false;
}

static const char *find_idle_with_files(const MvRunRequest *request, const char *over,
                                        const char *sort, bool measures)
{
    for (MvChoice choice = 0; choice < MV_N_CHOICES; choice++)
        if (request->common.choices[choice] != NULL)
            return mv_choices[choice].key;
    return measures                         ? "measure"
           : over != NULL                   ? "over"
           : sort != NULL                   ? "sort"
           : request->common.output != NULL ? "output"
                                            : request->first_given;
}

bool mv_command_compare(char **argv, GError **error)
{
    g_auto(MvRunRequest) request = {};
    g_autofree char *over = NULL;
    g_autofree char *sort = NULL;
    gboolean measures = FALSE;
    const GOptionEntry entries[] = {
        MV_TEXT_OPTION("over", 0, &over, N_("Find crossovers over count (default) or ranks"),
                       "AXIS"),
        MV_TEXT_OPTION("sort", 0, &sort, N_("Sort the table, such as by steps, busiest or time"),
                       "COLUMN"),
        MV_FLAG_OPTION("measure", &measures, N_("Run the algorithms, and fit the model to them")),
        MV_TEXT_OPTION("output", 'o', &request.common.output,
                       N_("Draw the plot as NAME.svg, .png, .pdf or .tex"), "FILE"),
        {0},
    };
    const MvUsage usage = {MV_OPTIONS_SCENARIO | MV_OPTIONS_JSON | MV_OPTIONS_SUMMARY |
                               MV_OPTIONS_CALL | MV_OPTIONS_MORE_OPERANDS,
                           "COLLECTIVE|FILE…",
                           "mpiviz compare allreduce -n 8 -o plot.svg\n  mpiviz compare bcast "
                           "--algorithm linear,binomial --measure\n"
                           "  mpiviz compare a.mpiviz b.mpiviz",
                           entries, NULL};

    /* Handing over comes first, since a host file may be a pipe that reads only once. */
    bool plots = asks_for_plot(argv);
    const MvPictures *pictures = plots ? mv_need_pictures(argv, error) : NULL;
    if ((plots && pictures == NULL) || !mv_run_request_parse(&request, usage, argv, error))
        return false;
    if (request.common.operands[1] != NULL) {
        const char *idle = find_idle_with_files(&request, over, sort, measures);

        return idle != NULL ? mv_fail_on_idle_option(error, idle)
                            : mv_compare_files(&request.common, error);
    }
    if (!measures && request.first_given != NULL)
        return mv_fail(error, MV_ERROR_INPUT, _("--%s is for a real run; add --measure."),
                       request.first_given);
    if (request.common.call != NULL)
        return mv_fail_on_idle_option(error, "call");

    const char *plot = pictures != NULL ? request.common.output : NULL;
    if (plot != NULL && !pictures->check_plot_name(plot, error))
        return false;

    int column = sort == NULL
                     ? MV_UNSORTED
                     : mv_name_choose(_("column"), sort, mv_column_names,
                                      measures ? MV_N_TABLE_COLUMNS : MV_COLUMN_MEASURED, error);
    if (column < 0)
        return false;

    g_autoptr(MvComparison) comparison = compare(&request, over, measures, error);
    if (comparison == NULL)
        return false;

    g_autoptr(GPtrArray) rows = mv_sort_contenders(comparison, (MvTableColumn)column, false);
    if (request.common.json)
        write_json(comparison, rows);
    else
        print_text(comparison, rows);
    return plot == NULL || pictures->write_plot(&comparison->plot, plot, error);
}
