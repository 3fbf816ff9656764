#include "viz/window/view-requests.h"

#include "algorithms/showcase.h"
#include "base/names.h"

static int64_t call_of(const MvViewRequest *view_request)
{
    const char *call = view_request->options.call;

    if (call == NULL)
        return MV_OPENING_CALL;
    return mv_name_matches(call, "all") ? MV_ALL_CALLS : g_ascii_strtoll(call, NULL, 10) - 1;
}

static bool has_choices(const MvChoices *choices)
{
    for (int i = 0; i < MV_N_CHOICES; i++)
        if (choices->text[i] != NULL)
            return true;
    return false;
}

void mv_view_requests_show(MvWindowContext *context, const MvViewRequest *view_request)
{
    MvChoices choices = mv_options_choices(&view_request->options);

    if (view_request->present)
        mv_context_switch(context, "present", true);
    if (view_request->path != NULL && mv_is_lesson(view_request->path)) {
        mv_view_requests_open(context, view_request->path);
        return;
    }
    mv_choose_showcase(&choices);
    mv_loader_compare(context->loader, NULL);
    if (view_request->path != NULL)
        mv_loader_open(context->loader, view_request->path, call_of(view_request));
    else if (has_choices(&choices) || mv_session_playback(context->session) != NULL)
        mv_loader_simulate(context->loader, &choices);
    else
        mv_loader_simulate_controls(context->loader, &choices);
    context->pending = view_request;
}

void mv_view_requests_open(MvWindowContext *context, const char *path)
{
    g_autoptr(GError) error = NULL;

    context->pending = NULL;
    if (!mv_is_lesson(path)) {
        mv_lesson_bar_start(context->lesson_bar, NULL);
        mv_loader_open(context->loader, path, MV_OPENING_CALL);
        return;
    }

    MvLesson *lesson = mv_lesson_read(path, &error);
    if (lesson != NULL)
        mv_lesson_bar_start(context->lesson_bar, lesson);
    else
        mv_loader_fail(context->loader, error->message);
}

static void on_turned(MvWindowContext *context)
{
    mv_view_requests_show(context, mv_lesson_bar_view_request(context->lesson_bar));
}

static void show_overview(MvWindowContext *context, const MvViewRequest *view_request)
{
    g_autoptr(GError) error = NULL;

    mv_session_show_overview(context->session, !mv_view_request_needs_steps(view_request));
    if (view_request->overview && mv_session_overview(context->session) == NULL) {
        mv_fail_without_overview(&error);
        mv_session_set_problem(context->session, error->message);
    }
}

static void update_hiding(MvWindowContext *context)
{
    mv_session_hide_future(context->session, context->question_step != MV_NO_STEP ||
                                                 mv_context_is_on(context, "predict"));
}

static void end_question(MvWindowContext *context)
{
    context->question_step = MV_NO_STEP;
    update_hiding(context);
}

static void apply(MvWindowContext *context, const MvViewRequest *view_request)
{
    show_overview(context, view_request);
    mv_session_set_view(context->session, view_request->view);
    mv_session_set_labels(context->session, view_request->labels);
    mv_context_switch(context, "code",
                      view_request->code &&
                          mv_session_playback(context->session)->trace->scenario != NULL);
    mv_context_switch(context, "explain", view_request->explain);
    mv_context_switch(context, "predict", view_request->predict);
    mv_session_set_step(context->session, view_request->step);
    context->question_step =
        view_request->question && !view_request->predict ? MAX(view_request->step, 0) : MV_NO_STEP;
    update_hiding(context);
    mv_loader_compare(context->loader, view_request->beside);
    context->pending_step =
        view_request->beside != NULL && view_request->step > 0 ? view_request->step : MV_NO_STEP;
}

/* The explanation says why a run did not finish, so it opens by itself. */
static void on_loaded(MvWindowContext *context)
{
    if (context->pending != NULL)
        apply(context, g_steal_pointer(&context->pending));
    else
        end_question(context);
    if (!mv_session_shows_overview(context->session))
        return;

    const MvOverview *overview = mv_session_overview(context->session);
    if (overview->has_unreturned || !overview->trace->complete)
        mv_context_switch(context, "explain", true);
}

/* The compared trace may have more steps than the first. */
static void on_compared(MvWindowContext *context)
{
    if (context->pending_step != MV_NO_STEP && mv_session_difference(context->session) != NULL)
        mv_session_set_step(context->session, context->pending_step);
    context->pending_step = MV_NO_STEP;
}

/* A request is dropped if its trace fails to load, or if its lesson is closed. */
static void forget(MvWindowContext *context)
{
    if (mv_session_problem(context->session) != NULL ||
        (context->pending != context->command_line &&
         context->pending != mv_lesson_bar_view_request(context->lesson_bar)))
        context->pending = NULL;
}

void mv_view_requests_connect(MvWindowContext *context)
{
    g_signal_connect_swapped(context->lesson_bar, "turned", G_CALLBACK(on_turned), context);
    g_signal_connect_swapped(context->lesson_bar, "notify::visible", G_CALLBACK(forget), context);
    g_signal_connect_swapped(context->lesson_bar, "hide", G_CALLBACK(end_question), context);
    g_signal_connect_swapped(context->window, "action-state-changed::predict",
                             G_CALLBACK(update_hiding), context);
    g_signal_connect_swapped(context->session, "notify::problem", G_CALLBACK(forget), context);
    g_signal_connect_swapped(context->loader, "loaded", G_CALLBACK(on_loaded), context);
    g_signal_connect_swapped(context->loader, "compared", G_CALLBACK(on_compared), context);
}

char *mv_view_requests_command(const MvWindowContext *context)
{
    const MvTrace *trace = mv_session_playback(context->session)->trace;
    const MvViewRequest view_request = {.path = (char *)mv_session_path(context->session),
                                        .view = mv_session_view(context->session),
                                        .overview = mv_session_shows_overview(context->session),
                                        .step = mv_session_step(context->session),
                                        .labels = mv_session_labels(context->session),
                                        .beside =
                                            (char *)mv_session_compared_name(context->session),
                                        .code = mv_context_is_on(context, "code"),
                                        .explain = mv_context_is_on(context, "explain"),
                                        .predict = mv_context_is_on(context, "predict")};

    return mv_view_request_command(&view_request, trace);
}
