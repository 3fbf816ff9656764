/* mpiviz export */
#include "algorithms/showcase.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/pictures.h"
#include "cli/terminal.h"
#include "cli/traces.h"
#include "traces/files/csv.h"
#include "traces/files/trace-events.h"
#include "viz/teaching/compared-trace.h"
#include "viz/teaching/exercise.h"

enum { MAX_SHEETS = 1000 };

typedef struct {
    MvViewRequest *view_request;
    gboolean worksheet;
    gboolean dark;
    const char *sheets; /* as typed */
} Request;

/* A picture gets the count that shows its algorithm well. Data is as `simulate` gives it. */
static MvTrace *load(const MvViewRequest *view_request, bool is_picture, GError **error)
{
    MvChoices choices = mv_options_choices(&view_request->options);

    if (is_picture)
        mv_choose_showcase(&choices);

    g_autoptr(MvTrace) whole = view_request->path != NULL
                                   ? mv_load_with_bar(view_request->path, error)
                                   : mv_simulate_choices(&choices, false, NULL, error);
    return whole != NULL ? mv_options_choose_call(&view_request->options, whole, error) : NULL;
}

/* Only a sparse exchange has a seed of its own, which picks its neighbours. */
static bool has_own_seed(const MvOptions *options)
{
    g_autoptr(MvScenario) plain =
        mv_scenario_new(&(MvChoices){.text = {[MV_CHOICE_COLLECTIVE] = *options->operands}}, NULL);

    return plain != NULL && plain->sparse != NULL;
}

/* Without --seed or --sheets, the scenario stays as typed, and only gets easy values. */
static MvTrace *make_exercise(const MvViewRequest *view_request, bool varies, int seed,
                              GError **error)
{
    MvChoices choices = mv_options_choices(&view_request->options);

    if (varies && has_own_seed(&view_request->options))
        mv_choose_whole(&choices, MV_CHOICE_SEED, seed);

    g_autoptr(MvTrace) trace = varies && view_request->path == NULL
                                   ? mv_vary_scenario(choices, (guint32)seed, error)
                                   : load(view_request, true, error);
    if (trace == NULL || mv_is_chosen(&choices, MV_CHOICE_VALUES))
        return g_steal_pointer(&trace);
    return mv_vary_values(trace, (guint32)seed, error);
}

static void unref_trace(void *trace)
{
    mv_trace_unref(trace);
}

static bool export_worksheets(const Request *request, const MvPictures *pictures, GError **error)
{
    MvViewRequest *view_request = request->view_request;
    g_autofree char *typed_seed = g_steal_pointer(&view_request->options.choices[MV_CHOICE_SEED]);
    g_autoptr(GPtrArray) traces = g_ptr_array_new_with_free_func(unref_trace);
    bool varies = typed_seed != NULL || request->sheets != NULL;
    int seed = 1;
    int n_sheets = 1;

    if (!mv_options_number("--sheets", request->sheets, 1, MAX_SHEETS, &n_sheets, error) ||
        !mv_options_number("--seed", typed_seed, 0, G_MAXINT - n_sheets + 1, &seed, error))
        return false;
    for (int i = 0; i < n_sheets; i++) {
        MvTrace *trace = make_exercise(view_request, varies, seed + i, error);
        if (trace == NULL)
            return false;
        g_ptr_array_add(traces, trace);
        if (trace->scenario == NULL && request->sheets != NULL)
            return mv_fail(error, MV_ERROR_INPUT,
                           _("A recording gives only one sheet; leave --sheets out."));
    }

    bool has_own_values = view_request->options.choices[MV_CHOICE_VALUES] != NULL;
    if (has_own_values && view_request->labels == MV_LABELS_USUAL)
        view_request->labels = MV_LABELS_NUMBERS;
    return pictures->write_worksheets(traces, view_request, has_own_values && !varies ? -1 : seed,
                                      error);
}

static bool export_steps(Request *request, const MvPictures *pictures, MvTrace *trace,
                         GError **error)
{
    MvViewRequest *view_request = request->view_request;
    g_autoptr(MvTrace) beside =
        view_request->beside != NULL
            ? mv_load_compared_trace(trace, view_request->beside, &(MvProgress){}, error)
            : NULL;

    return (view_request->beside == NULL || beside != NULL) &&
           mv_settle_step(&view_request->step,
                          beside != NULL && beside->last_step > trace->last_step ? beside : trace,
                          error) &&
           pictures->write_steps(trace, beside, view_request, request->dark, error);
}

static bool export_picture(Request *request, const MvPictures *pictures, GError **error)
{
    MvViewRequest *view_request = request->view_request;
    if (!pictures->check_name(view_request->options.output, error))
        return false;
    if (request->worksheet)
        return export_worksheets(request, pictures, error);

    g_autoptr(MvTrace) trace = load(view_request, true, error);
    return trace != NULL && mv_settle_view(&view_request->view, trace, error) &&
           export_steps(request, pictures, trace, error);
}

static bool export_data(MvViewRequest *view_request, GError **error)
{
    const char *path = view_request->options.output;
    g_autoptr(MvTrace) trace = load(view_request, false, error);

    if (trace == NULL)
        return false;
    if (trace->whole != NULL && !mv_has_suffix(path, ".csv"))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("A trace holds the whole program; leave --call out."));
    if (!mv_has_suffix(path, ".csv") && !mv_has_suffix(path, ".json"))
        return mv_save_with_bar(trace, path, error);

    g_autoptr(GCancellable) cancellable = mv_catch_signals();
    const MvProgress progress = {cancellable, NULL, NULL};
    if (mv_has_suffix(path, ".json"))
        return mv_write_trace_events(trace, path, &progress, error);

    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, error);
    return playback != NULL && mv_settle_step(&view_request->step, trace, error) &&
           mv_write_csv(playback, view_request->step, path, &progress, error);
}

/* An option that would do nothing for this kind of file, or NULL. */
static const char *find_idle_option(const Request *request, bool is_trace, bool is_data)
{
    const MvViewRequest *view_request = request->view_request;
    bool has_no_cells = view_request->overview || view_request->view == MV_VIEW_MATRIX;

    if (view_request->step != MV_NO_STEP && (is_trace || request->worksheet))
        return "step";
    if (request->dark && (is_data || request->worksheet))
        return "dark";
    if ((view_request->view != MV_VIEW_USUAL && is_data) ||
        (view_request->overview && (is_data || request->worksheet)))
        return "view";
    if (view_request->labels != MV_LABELS_USUAL &&
        (is_data || (has_no_cells && !request->worksheet)))
        return "labels";
    return request->sheets != NULL && !request->worksheet ? "sheets" : NULL;
}

/* A lesson and the catalogue choose their own scenarios and views, so only --dark applies. */
static const char *find_option_for_one_trace(const Request *request)
{
    const MvViewRequest *view_request = request->view_request;

    for (MvChoice choice = 0; choice < MV_N_CHOICES; choice++)
        if (view_request->options.choices[choice] != NULL)
            return mv_choices[choice].key;
    return view_request->view != MV_VIEW_USUAL || view_request->overview ? "view"
           : view_request->step != MV_NO_STEP                            ? "step"
           : view_request->labels != MV_LABELS_USUAL                     ? "labels"
           : view_request->beside != NULL                                ? "beside"
           : view_request->options.call != NULL                          ? "call"
           : request->worksheet                                          ? "worksheet"
           : request->sheets != NULL                                     ? "sheets"
                                                                         : NULL;
}

static bool export_lesson_or_site(const Request *request, char **argv, GError **error)
{
    const MvViewRequest *view_request = request->view_request;
    const char *output = view_request->options.output;
    const char *idle = find_option_for_one_trace(request);
    if (idle != NULL)
        return mv_fail_on_idle_option(error, idle);

    const MvPictures *pictures = mv_need_pictures(argv, error);
    if (pictures == NULL)
        return false;
    if (mv_view_request_is_catalogue(view_request))
        return pictures->check_name(output, NULL)
                   ? mv_fail(error, MV_ERROR_INPUT,
                             _("The catalogue becomes a folder of web pages; name one, as in "
                               "“-o site”."))
                   : pictures->write_site(output, request->dark, error);

    g_autoptr(MvLesson) lesson = mv_lesson_read(view_request->path, error);
    return lesson != NULL && pictures->write_lesson(lesson, request->dark, output, error);
}

bool mv_command_export(char **argv, GError **error)
{
    Request request = {};
    g_autofree char *sheets = NULL;
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        MV_TEXT_OPTION("output", 'o', &path,
                       N_("NAME.svg, .png, .pdf, .tex, .html, .csv, .json, .otf2 or .mpiviz"),
                       "FILE"),
        MV_FLAG_OPTION("worksheet", &request.worksheet,
                       N_("Make an exercise and its key; --seed picks its size, root and values")),
        MV_TEXT_OPTION("sheets", 0, &sheets, N_("Make this many worksheets, for a class"), "N"),
        MV_FLAG_OPTION("dark", &request.dark, N_("Draw on a dark background")),
        {0},
    };
    const MvUsage usage = {0, "COLLECTIVE|FILE",
                           "mpiviz export a.mpiviz -o slides.pdf\n"
                           "  mpiviz export scatter -n 8 --view memory --step 2 -o scatter.svg\n"
                           "  mpiviz export 1-log-steps -o lesson.html\n"
                           "  mpiviz export catalogue -o site\n"
                           "  mpiviz export reduce --worksheet --sheets 30 -o class.pdf",
                           entries, NULL};
    g_autoptr(MvViewRequest) view_request = request.view_request =
        mv_view_request_parse(usage, argv, NULL, error);

    if (view_request == NULL)
        return false;
    if (path == NULL)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("Name the file to write with -o, as in “-o slides.pdf”."));
    view_request->options.output = g_strdup(path);
    request.sheets = sheets;
    if (mv_view_request_is_catalogue(view_request) ||
        (view_request->path != NULL && mv_is_lesson(view_request->path)))
        return export_lesson_or_site(&request, argv, error);

    bool is_trace = mv_has_suffix(path, ".mpiviz") || mv_has_suffix(path, ".otf2") ||
                    mv_has_suffix(path, ".json");
    bool is_data = is_trace || mv_has_suffix(path, ".csv");
    const char *idle = find_idle_option(&request, is_trace, is_data);
    if (idle != NULL)
        return mv_fail_on_idle_option(error, idle);
    if (view_request->beside != NULL && (is_data || request.worksheet))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("Only pictures and slides show two traces; leave --beside out."));
    if (is_data && !request.worksheet)
        return export_data(view_request, error);

    const MvPictures *pictures = mv_need_pictures(argv, error);
    return pictures != NULL && export_picture(&request, pictures, error);
}
