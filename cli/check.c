/* mpiviz check */
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/check-output.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "cli/traces.h"
#include "engine/check/languages/signature.h"
#include "engine/options.h"

typedef struct {
    MvOptions common;
    MvAssignment assignment;
    char *assignment_path;
    char *csv;
    char *reports;
    char *jobs;
    gboolean in_place;
    gboolean no_in_place;
    gboolean together;
    gboolean starter;
    gboolean no_sandbox;

    const char *const *paths; /* the operands that are files or folders */
    int n_jobs;
    bool is_class;
    GError *unwritten; /* the first failure to keep a result */
} Request;

static void request_clear(Request *request)
{
    mv_options_clear(&request->common);
    mv_assignment_clear(&request->assignment);
    g_free(request->assignment_path);
    g_free(request->csv);
    g_free(request->reports);
    g_free(request->jobs);
    g_clear_error(&request->unwritten);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool parse_options(Request *request, char **argv, GError **error)
{
    char **typed = request->assignment.typed;
    const GOptionEntry entries[] = {
        MV_TEXT_OPTION("assignment", 0, &request->assignment_path,
                       N_("The contract, limits and points"), "FILE"),
        MV_TEXT_OPTION("function", 0, &typed[MV_KEY_FUNCTION],
                       N_("Its name (default: such as my_bcast)"), "NAME"),
        MV_TEXT_OPTION("call-as", 0, &typed[MV_KEY_CALL_AS],
                       N_("How to call a function with a signature of its own"), "STATEMENT"),
        MV_TEXT_OPTION("ranks", 'n', &typed[MV_TERM_RANKS],
                       N_("The sizes to try, such as 2,4,8 (default: 1-16)"), "LIST"),
        MV_TEXT_OPTION("root", 0, &typed[MV_TERM_ROOT], N_("Only these roots, such as 0"), "LIST"),
        MV_TEXT_OPTION("count", 0, &typed[MV_TERM_COUNT], N_("Only these counts, such as 1 or 4p"),
                       "LIST"),
        MV_TEXT_OPTION("type", 0, &typed[MV_TERM_TYPE],
                       N_("These of int,double,string,float,long,gaps"), "LIST"),
        MV_TEXT_OPTION("op", 0, &typed[MV_TERM_OP], N_("Only these of sum,min,max,concat"), "LIST"),
        MV_FLAG_OPTION("no-in-place", &request->no_in_place, N_("Do not try MPI_IN_PLACE")),
        MV_FLAG_OPTION("in-place", &request->in_place, N_("Try MPI_IN_PLACE even with --call-as")),
        MV_TEXT_OPTION("timeout", 0, &typed[MV_KEY_TIMEOUT],
                       N_("For a case that neither ends nor blocks (default: 10)"), "SECONDS"),
        MV_TEXT_OPTION("memory", 0, &typed[MV_KEY_MEMORY], N_("The cap on one check's memory"),
                       "MIB"),
        MV_FLAG_OPTION("together", &request->together,
                       N_("The files, or the folder, are one submission")),
        MV_TEXT_OPTION("csv", 0, &request->csv, N_("Write a table for the gradebook"), "FILE"),
        MV_TEXT_OPTION("reports", 0, &request->reports, N_("Where the reports of a class go"),
                       "FOLDER"),
        MV_TEXT_OPTION("jobs", 'j', &request->jobs, N_("How many submissions to check at one time"),
                       "N"),
        MV_FLAG_OPTION("starter", &request->starter,
                       N_("Write the file to begin from, and check nothing")),
        MV_FLAG_OPTION("no-sandbox", &request->no_sandbox, N_("Run the code with your own rights")),
        {0},
    };
    const MvUsage usage = {
        MV_OPTIONS_OUTPUT | MV_OPTIONS_JSON | MV_OPTIONS_MORE_OPERANDS | MV_OPTIONS_NO_OPERAND,
        "COLLECTIVE FILE|FOLDER…",
        "mpiviz check broadcast my_bcast.c\n"
        "  mpiviz check broadcast submissions --assignment bcast.ini --csv marks.csv",
        entries, NULL};

    return mv_options_parse(&request->common, &usage, argv, error) &&
           mv_options_number("--jobs", request->jobs, 1, 256, &request->n_jobs, error);
}

/* An assignment file may name the collective instead. */
static bool parse(Request *request, char **argv, GError **error)
{
    char **typed = request->assignment.typed;
    if (!parse_options(request, argv, error))
        return false;

    char **operands = request->common.operands;
    guint n_operands = operands != NULL ? g_strv_length(operands) : 0;
    bool names_collective = request->assignment_path == NULL ||
                            (n_operands > 1 && (mv_find_form(operands[0], NULL) != NULL ||
                                                (!g_file_test(operands[0], G_FILE_TEST_EXISTS) &&
                                                 mv_language_of(operands[0]) == MV_NO_LANGUAGE)));
    if (n_operands <= names_collective)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("Name a collective, and a file or a folder, as in “mpiviz check broadcast "
                         "my_bcast.c”."));
    if (request->in_place && request->no_in_place)
        return mv_fail_on_idle_option(error, "in-place");
    request->paths = (const char *const *)operands + names_collective;
    typed[MV_KEY_COLLECTIVE] = names_collective ? g_strdup(operands[0]) : NULL;
    if (request->in_place || request->no_in_place)
        typed[MV_TERM_IN_PLACE] = g_strdup(request->in_place ? "yes" : "no");
    request->is_class = !request->together && (request->paths[1] != NULL ||
                                               g_file_test(request->paths[0], G_FILE_TEST_IS_DIR));
    return (request->assignment_path == NULL ||
            mv_assignment_read(&request->assignment, request->assignment_path, error)) &&
           mv_assignment_settle(&request->assignment, error);
}

static bool write_starters(const Request *request, GError **error)
{
    if (request->common.json)
        return mv_fail_on_idle_option(error, "json");
    for (const char *const *path = request->paths; *path != NULL; path++) {
        if (g_file_test(*path, G_FILE_TEST_EXISTS))
            return mv_fail(error, MV_ERROR_INPUT,
                           _("%s is there already; give the starter another name."), *path);
        if (!mv_write_starter(request->assignment.form, request->assignment.typed[MV_KEY_FUNCTION],
                              *path, error))
            return false;
    }
    return true;
}

static void draw_progress(const MvGrading *grading, double fraction)
{
    g_autofree char *caption =
        g_strdup_printf(_("%u of %u checked"), grading->n_done, grading->submissions->len);

    mv_draw_bar(fraction, grading->submissions->len > 1 ? caption : _("Checking"));
}

/* Each result is on disk at once, so that what is done is kept even if this process is killed. */
static void keep_result(const MvGrading *grading, guint index)
{
    Request *request = grading->data;
    const MvSubmission *submission = grading->submissions->pdata[index];

    if (request->reports != NULL)
        mv_write_report(grading, index, request->unwritten == NULL ? &request->unwritten : NULL);
    if (request->csv != NULL && (g_file_test(request->csv, G_FILE_TEST_IS_REGULAR) ||
                                 !g_file_test(request->csv, G_FILE_TEST_EXISTS)))
        mv_write_gradebook(grading, request->csv, NULL);
    if (request->is_class && !isatty(STDERR_FILENO))
        fprintf(stderr, "[%u/%u] %s: %s\n", grading->n_done, grading->submissions->len,
                submission->name, _(mv_outcome_name(grading->results[index].outcome)));
}

static char *existing_report(const MvGrading *grading, guint index, const char *ending)
{
    g_autofree char *path =
        grading->reports != NULL && grading->results[index].outcome != MV_UNFINISHED
            ? mv_report_path(grading, index, ending)
            : NULL;

    return path != NULL && g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static void print_class_as_json(const MvGrading *grading)
{
    MvJson json = mv_json_begin();

    mv_json_open(&json, NULL, '[');
    for (guint i = 0; i < grading->submissions->len; i++) {
        g_autofree char *trace = existing_report(grading, i, ".mpiviz");
        g_autofree char *report = existing_report(grading, i, ".txt");

        mv_write_result(&json, grading, i, trace, report);
    }
    mv_json_close(&json, ']');
    mv_json_end(&json);
}

static bool finish_class(const Request *request, const MvGrading *grading, GError **error)
{
    guint n_passed = 0;

    for (guint i = 0; i < grading->submissions->len; i++)
        n_passed += grading->results[i].outcome == MV_PASSED;
    if (request->common.json) {
        print_class_as_json(grading);
    } else {
        mv_print_class(grading);
        if (grading->n_done > 0 && request->unwritten == NULL)
            printf(_("The reports are in %s.\n"), request->reports);
    }
    if (grading->n_done < grading->submissions->len)
        return mv_fail(
            error, MV_ERROR_INPUT,
            _("The check was interrupted after %u of %u submissions; their results are kept."),
            grading->n_done, grading->submissions->len);
    return n_passed == grading->n_done ||
           mv_fail(error, MV_ERROR_FAILED, _("Not every submission passed."));
}

/* The grade matters more than its trace. */
static bool finish_one(const Request *request, const MvGrading *grading, GError **error)
{
    const MvResult *result = grading->results;
    bool passed = result->outcome == MV_PASSED;

    /* Status 1 would pass for a verdict. */
    if (result->outcome < MV_FAILED)
        return mv_fail(error, MV_ERROR_INPUT, "%s",
                       result->report != NULL
                           ? result->report
                           : _("The check was interrupted, so there is no grade."));

    g_autofree char *name = g_strcanon(g_strndup(mv_or_empty(result->function), 100),
                                       G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *path = request->common.output != NULL || passed || result->trace == NULL
                                ? g_strdup(request->common.output)
                                : mv_name_failed_trace(name);
    g_autofree char *report = existing_report(grading, 0, ".txt");
    g_autoptr(GError) unsaved = NULL;
    bool is_saved =
        path != NULL && result->trace != NULL && mv_save_result_trace(result, path, &unsaved);
    if (request->common.json) {
        MvJson json = mv_json_begin();

        mv_write_result(&json, grading, 0, is_saved ? path : NULL, report);
        mv_json_end(&json);
    } else {
        mv_print_report(result->report);
    }
    if (path != NULL && result->trace == NULL)
        fprintf(stderr, "mpiviz: %s\n",
                _("No case was typical enough to keep, so no trace was written; try more types or "
                  "sizes."));
    if (unsaved != NULL)
        return mv_fail(error, passed ? MV_ERROR_INPUT : MV_ERROR_FAILED, "%s", unsaved->message);
    return passed ||
           (is_saved ? mv_fail(error, MV_ERROR_FAILED,
                               _("The check failed; “mpiviz %s” steps through the case."), path)
                     : mv_fail(error, MV_ERROR_FAILED, _("The check failed.")));
}

/* It is better to learn before the work than after it that its results have nowhere to go. */
static bool prepare_outputs(Request *request, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(mv_or_empty(request->csv));

    if (request->is_class && request->common.output != NULL)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("-o names one trace; for a class, name a folder with --reports."));
    if (request->csv != NULL &&
        (mv_language_of(request->csv) != MV_NO_LANGUAGE ||
         g_file_test(request->csv, G_FILE_TEST_IS_DIR) || access(folder, F_OK) != 0))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("Cannot write %s; give --csv a file such as marks.csv."), request->csv);
    if (request->is_class && request->reports == NULL)
        request->reports = g_strconcat(request->assignment.form->name, "-reports", NULL);
    return true;
}

static void name_left_out(void *path, void *unused)
{
    g_autofree char *clean = mv_clean_text(path, -1);

    fputs("mpiviz: ", stderr);
    fprintf(stderr, _("%s is no source file, and is left out.\n"), clean);
}

bool mv_command_check(char **argv, GError **error)
{
    g_auto(Request) request = {};
    g_auto(MvClass) class = {};

    if (!parse(&request, argv, error))
        return false;
    if (request.starter)
        return write_starters(&request, error);
    if (!prepare_outputs(&request, error) ||
        !mv_find_class(&class, request.paths, request.together, request.reports, error))
        return false;
    g_ptr_array_foreach(class.left_out, name_left_out, NULL);

    g_autoptr(GCancellable) cancellable = mv_catch_signals();
    g_auto(MvGrading) grading = {.assignment = &request.assignment,
                                 .submissions = class.submissions,
                                 .without_sandbox = request.no_sandbox,
                                 .n_jobs = request.n_jobs,
                                 .reports = request.reports,
                                 .cancellable = cancellable,
                                 .on_progress = isatty(STDERR_FILENO) ? draw_progress : NULL,
                                 .on_result = keep_result,
                                 .data = &request};
    bool has_run = mv_grade_all(&grading, error);
    mv_erase_bar();
    if (!has_run)
        return false;
    if (request.csv != NULL && grading.n_done > 0)
        mv_write_gradebook(&grading, request.csv,
                           request.unwritten == NULL ? &request.unwritten : NULL);

    bool passed = (request.is_class ? finish_class : finish_one)(
        &request, &grading, request.unwritten == NULL ? error : NULL);
    return request.unwritten == NULL
               ? passed
               : mv_fail(error, MV_ERROR_INPUT, "%s", request.unwritten->message);
}
