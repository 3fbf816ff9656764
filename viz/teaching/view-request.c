#include "viz/teaching/view-request.h"

#include <string.h>

#include "algorithms/collectives.h"
#include "algorithms/showcase.h"
#include "base/names.h"
#include "engine/launch/command.h"
#include "viz/teaching/shipped.h"

static const char *const label_names[] = {"names", "numbers"}; /* from MV_LABELS_NAMES on */

static char *find_file(const char *folder, const char *name)
{
    g_autofree char *path = folder != NULL && !g_path_is_absolute(name)
                                ? g_build_filename(folder, name, NULL)
                                : g_strdup(name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);

    char *example = mv_shipped_find(MV_EXAMPLES, name);
    return example != NULL ? example : mv_shipped_find(MV_LESSONS, name);
}

static bool is_collective(const char *name)
{
    g_autoptr(MvScenario) scenario =
        mv_scenario_new(&(MvChoices){.text = {[MV_CHOICE_COLLECTIVE] = name}}, NULL);

    return scenario != NULL;
}

bool mv_view_request_is_unknown(const char *name)
{
    g_autofree char *path = find_file(NULL, name);

    return path == NULL && !is_collective(name);
}

static bool fail_on_unknown(const char *name, GError **error)
{
    g_autoptr(GPtrArray) examples = mv_shipped_list(MV_EXAMPLES);
    g_autoptr(GPtrArray) lessons = mv_shipped_list(MV_LESSONS);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (int i = 0; i < MV_N_COLLECTIVES; i++)
        g_ptr_array_add(names, (void *)mv_collectives[i].name);
    for (guint i = 0; i < examples->len; i++)
        g_ptr_array_add(names, examples->pdata[i]);
    for (guint i = 0; i < lessons->len; i++)
        g_ptr_array_add(names, lessons->pdata[i]);

    const char *meant = mv_name_suggest(name, (const char *const *)names->pdata, (int)names->len);
    if (meant != NULL)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("“%s” is neither a command, a collective nor a file; did you mean %s?"),
                       name, meant);
    return mv_fail(error, MV_ERROR_INPUT,
                   _("“%s” is neither a command, a collective nor a file; “mpiviz --help” lists "
                     "the commands."),
                   name);
}

bool mv_view_request_is_catalogue(const MvViewRequest *view_request)
{
    const char *name = mv_options_choices(&view_request->options).text[MV_CHOICE_COLLECTIVE];

    return view_request->may_be_catalogue && name != NULL &&
           (mv_name_matches(name, "catalogue") || mv_name_matches(name, "catalog"));
}

/* A program may well be called "scatter", so a collective's name comes before a file's. */
static bool choose_subject(MvViewRequest *view_request, const char *folder, GError **error)
{
    const char *name = mv_options_choices(&view_request->options).text[MV_CHOICE_COLLECTIVE];

    if (name == NULL || is_collective(name) || mv_view_request_is_catalogue(view_request))
        return true;
    view_request->path = find_file(folder, name);
    if (view_request->path == NULL)
        return fail_on_unknown(name, error);
    for (MvChoice choice = 0; choice < MV_N_CHOICES; choice++)
        if (view_request->options.choices[choice] != NULL && choice != MV_CHOICE_SEED)
            return mv_fail(error, MV_ERROR_INPUT,
                           _("A trace has its own scenario; leave --%s out, or name a "
                             "collective instead of %s."),
                           mv_choices[choice].key, name);
    return true;
}

static bool choose_view(MvViewRequest *view_request, const char *view, GError **error)
{
    const char *names[MV_N_VIEWS + 1] = {[MV_N_VIEWS] = MV_OVERVIEW_NAME};

    view_request->view = MV_VIEW_USUAL;
    if (view == NULL)
        return true;
    for (MvViewKind kind = 0; kind < MV_N_VIEWS; kind++)
        names[kind] = mv_view_names[kind];

    int chosen = mv_name_choose(_("view"), view, names, G_N_ELEMENTS(names), error);
    view_request->overview = chosen == MV_N_VIEWS;
    if (!view_request->overview)
        view_request->view = (MvViewKind)chosen;
    return chosen >= 0;
}

static bool choose_step(MvViewRequest *view_request, const char *step, GError **error)
{
    bool is_end = step != NULL && mv_name_matches(step, "end");
    view_request->step = is_end ? MV_LAST_STEP : MV_NO_STEP;
    return is_end ||
           mv_options_number("--step", step, 0, MV_MAX_STEPS + 1, &view_request->step, error);
}

static bool choose_labels(MvViewRequest *view_request, const char *labels, GError **error)
{
    if (labels == NULL)
        return true;

    int chosen =
        mv_name_choose(_("kind of label"), labels, label_names, G_N_ELEMENTS(label_names), error);
    view_request->labels = (MvLabels)(MV_LABELS_NAMES + chosen);
    return chosen >= 0;
}

static MvViewRequest *parse(MvViewRequest *fresh, MvUsage usage, char **argv, const char *folder,
                            GError **error)
{
    g_autoptr(MvViewRequest) view_request = fresh;
    g_autofree char *view = NULL;
    g_autofree char *step = NULL;
    g_autofree char *labels = NULL;
    const GOptionEntry entries[] = {
        MV_TEXT_OPTION(
            "view", 0, &view,
            N_("tree, network, hosts, cube, memory, buffers, every-step, timeline, real-time, "
               "matrix or overview"),
            "VIEW"),
        MV_TEXT_OPTION("step", 0, &step, N_("A step from 0, or end"), "K"),
        MV_TEXT_OPTION("labels", 0, &labels, N_("names or numbers"), "LABELS"),
        MV_TEXT_OPTION("beside", 0, &view_request->beside,
                       N_("Step beside an algorithm, a trace, or its simulation"), "WHAT"),
        {0},
    };

    usage.sets |= MV_OPTIONS_SCENARIO | MV_OPTIONS_CALL;
    usage.more_entries = entries;
    if (!mv_options_parse(&view_request->options, &usage, argv, error) ||
        !choose_subject(view_request, folder, error) || !choose_view(view_request, view, error) ||
        !choose_step(view_request, step, error) || !choose_labels(view_request, labels, error))
        return NULL;
    if (view_request->overview && mv_view_request_needs_steps(view_request)) {
        mv_fail(error, MV_ERROR_INPUT,
                _("The overview shows one whole run, and no steps; leave --call, --step, --beside "
                  "and --predict out."));
        return NULL;
    }

    const char *call = view_request->options.call;
    if (call != NULL && !mv_name_matches(call, "all") &&
        !mv_options_number("--call", call, 1, MV_MAX_MESSAGES, &(int){}, error))
        return NULL;

    /* A bare word is an algorithm, even if a file has that name. */
    char *beside = view_request->beside == NULL ? NULL
                   : strpbrk(view_request->beside, "./") != NULL
                       ? find_file(folder, view_request->beside)
                       : mv_shipped_find(MV_EXAMPLES, view_request->beside);
    if (beside != NULL) {
        g_free(view_request->beside);
        view_request->beside = beside;
    }
    return g_steal_pointer(&view_request);
}

MvViewRequest *mv_view_request_parse(MvUsage usage, char **argv, const char *folder, GError **error)
{
    MvViewRequest *view_request = g_new0(MvViewRequest, 1);

    view_request->may_be_catalogue = true;
    return parse(view_request, usage, argv, folder, error);
}

MvViewRequest *mv_view_request_parse_for_window(char **argv, const char *folder, bool helps,
                                                GError **error)
{
    MvViewRequest *view_request = g_new0(MvViewRequest, 1);
    const GOptionEntry entries[] = {
        MV_FLAG_OPTION("code", &view_request->code, N_("Show the pseudocode")),
        MV_FLAG_OPTION("explain", &view_request->explain,
                       N_("Show what ran, and where the time went")),
        MV_FLAG_OPTION("predict", &view_request->predict, N_("Ask for each step's messages")),
        MV_FLAG_OPTION("question", &view_request->question, N_("Hide what is still to come")),
        MV_FLAG_OPTION("present", &view_request->present, N_("Start in full screen")),
        {0},
    };
    const MvUsage usage = {MV_OPTIONS_NO_OPERAND | (helps ? 0 : MV_OPTIONS_NO_HELP),
                           "[COLLECTIVE|FILE]", "mpiviz scatter -n 16 --view memory --step 2",
                           entries, NULL};
    g_auto(GStrv) arguments = g_strdupv(argv);

    *arguments[0] = '\0';
    return parse(view_request, usage, arguments, folder, error);
}

void mv_view_request_free(MvViewRequest *view_request)
{
    mv_options_clear(&view_request->options);
    g_free(view_request->path);
    g_free(view_request->beside);
    g_free(view_request);
}

bool mv_view_request_needs_steps(const MvViewRequest *view_request)
{
    return view_request->view != MV_VIEW_USUAL || view_request->options.call != NULL ||
           view_request->step != MV_NO_STEP || view_request->beside != NULL ||
           view_request->predict || view_request->question;
}

bool mv_settle_step(int *step, const MvTrace *trace, GError **error)
{
    *step = *step == MV_LAST_STEP ? trace->last_step + 1 : *step;
    return *step <= trace->last_step + 1 ||
           mv_fail(error, MV_ERROR_INPUT,
                   _("There is no step %d; choose from 0 to %d, which is the end."), *step,
                   trace->last_step + 1);
}

static void add_option(MvCommand *command, const char *name, const char *value)
{
    g_ptr_array_add(command->arguments,
                    g_str_equal(name, "ranks") ? g_strdup("-n") : g_strconcat("--", name, NULL));
    if (value != NULL)
        g_ptr_array_add(command->arguments, g_strdup(value));
}

static void add_number(MvCommand *command, const char *name, int64_t number)
{
    char text[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(number, text);
    add_option(command, name, text);
}

/* What a picture takes for a choice that its command leaves out. */
static const char *assumed_text(MvChoices choices, const MvChoices *usual, MvChoice choice,
                                char room[MV_NUMBER_TEXT_SIZE])
{
    mv_unchoose(&choices, (MvChoiceSet)1 << choice);
    mv_choose_showcase(&choices);
    return mv_choice_text(mv_is_chosen(&choices, choice) ? &choices : usual, choice, room);
}

/* Leaves out each option that has its usual value. */
static void add_scenario(MvCommand *command, const MvTrace *trace)
{
    const MvChoices *choices = mv_trace_choices(trace);
    MvChoices named = {.text[MV_CHOICE_COLLECTIVE] = choices->text[MV_CHOICE_COLLECTIVE]};
    g_autoptr(MvScenario) first = mv_scenario_new(&named, NULL);

    named.text[MV_CHOICE_ALGORITHM] = choices->text[MV_CHOICE_ALGORITHM];

    g_autoptr(MvScenario) plain = mv_scenario_new(&named, NULL);
    MvChoices usual = plain != NULL ? mv_scenario_choices(plain) : named;
    usual.text[MV_CHOICE_ALGORITHM] = first != NULL ? first->algorithm->name : NULL;
    mv_cost_model_choose(mv_usual_cost_model(), &usual);
    g_ptr_array_add(command->arguments, g_strdup(choices->text[MV_CHOICE_COLLECTIVE]));
    for (MvChoice choice = 0; choice < MV_N_CHOICES; choice++) {
        char rooms[2][MV_NUMBER_TEXT_SIZE];
        const char *text = mv_choice_text(choices, choice, rooms[0]);

        if (text != NULL && g_strcmp0(text, assumed_text(*choices, &usual, choice, rooms[1])) != 0)
            add_option(command, mv_choices[choice].key, text);
    }
}

static void add_steps(MvCommand *command, const MvViewRequest *view_request, const MvTrace *trace)
{
    if (trace->whole != NULL)
        add_number(command, "call", trace->call + 1);
    else if (mv_trace_lists_calls(trace))
        add_option(command, "call", "all");
    if (view_request->view != mv_usual_view(trace))
        add_option(command, "view", mv_view_names[view_request->view]);
    if (view_request->step > 0)
        add_number(command, "step", view_request->step);
    if (view_request->labels != MV_LABELS_USUAL)
        add_option(command, "labels", label_names[view_request->labels - MV_LABELS_NAMES]);
    if (view_request->beside != NULL)
        add_option(command, "beside", view_request->beside);
}

char *mv_view_request_command(const MvViewRequest *view_request, const MvTrace *trace)
{
    g_autoptr(MvCommand) command = mv_command_new_empty();
    const char *const flags[] = {view_request->code ? "code" : NULL,
                                 view_request->explain ? "explain" : NULL,
                                 view_request->predict ? "predict" : NULL};

    g_ptr_array_add(command->arguments, g_strdup("mpiviz"));
    if (view_request->path != NULL)
        g_ptr_array_add(command->arguments, g_strdup(view_request->path));
    else
        add_scenario(command, trace);
    if (!view_request->overview)
        add_steps(command, view_request, trace);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i] != NULL)
            add_option(command, flags[i], NULL);
    return mv_command_text(command);
}
