#include "viz/window/canvas/step-words.h"

#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "base/text.h"
#include "viz/teaching/view-request.h"

char *mv_step_heading(MvSession *session, const MvTrace *trace, int step)
{
    return (mv_session_hides_future(session) ? mv_narrate_step_number : mv_narrate_heading)(trace,
                                                                                            step);
}

/* Whether some rank holds several values side by side. */
static bool has_vectors(const MvTrace *trace)
{
    const MvShape *shape = &mv_trace_rank(trace, MAX(trace->root, 0))->shape;

    for (int buffer = 0; buffer < MV_N_BUFFERS; buffer++)
        if (shape->size[buffer] > 1)
            return true;
    return false;
}

char *mv_opening_words(MvSession *session)
{
    const MvPlayback *playback = mv_session_playback(session);
    const MvTrace *trace = playback->trace;
    if (trace->scenario == NULL)
        return mv_narrate_opening(trace);

    g_autofree char *opening = mv_narrate_opening(trace);
    GString *text = g_string_new(
        mv_session_hides_future(session) ? mv_translate(trace->scenario->purpose) : opening);
    if (has_vectors(trace) &&
        mv_settle_labels(mv_session_labels(session), playback) == MV_LABELS_NUMBERS)
        mv_append_sentence(text, _("A “:” separates values in different memory locations."));
    return g_string_free(text, FALSE);
}

/* The whole opening is too long for a caption. */
static char *starting_idea(MvSession *session, const MvTrace *trace, bool lacks_history)
{
    bool tells_method = !mv_session_hides_future(session) &&
                        (lacks_history || mv_session_difference(session) != NULL);

    if (trace->scenario == NULL)
        return mv_narrate_opening(trace);
    return g_strdup(
        mv_translate(tells_method ? trace->scenario->method : trace->scenario->purpose));
}

static char *idea_and_size(const MvTrace *trace, int step)
{
    g_autofree char *idea = mv_narrate_idea(trace, step);
    g_autofree char *size = mv_narrate_size(trace, step);

    return g_strchomp(g_strjoin(" ", idea, size, NULL));
}

MvStepWords mv_step_words(MvSession *session, MvColumn column, bool lacks_history)
{
    const MvTrace *trace = mv_session_side(session, column)->trace;
    int step = mv_session_own_step(session, column);

    return (MvStepWords){mv_step_heading(session, trace, step),
                         step == 0 ? starting_idea(session, trace, lacks_history)
                                   : idea_and_size(trace, step),
                         mv_narrate_cost(trace, step)};
}

void mv_step_words_clear(MvStepWords *words)
{
    g_clear_pointer(&words->heading, g_free);
    g_clear_pointer(&words->idea, g_free);
    g_clear_pointer(&words->cost, g_free);
}

char *mv_step_words_spoken(const MvStepWords *words)
{
    return g_strchomp(g_strdup_printf("%s. %s %s", words->heading, words->idea, words->cost));
}

/* Whether the title, which tells of the main side, also says what this side's call is. */
static bool title_fits(MvSession *session, const MvTrace *trace)
{
    g_autofree char *call = mv_describe_call(trace);
    g_autofree char *title = mv_describe_call(mv_session_playback(session)->trace);

    return g_str_equal(call, title) ||
           g_strcmp0(mv_session_compared_name(session), MV_BESIDE_SIMULATION) == 0;
}

bool mv_sides_differ_in_origin(MvSession *session)
{
    const MvPlayback *beside = mv_session_side(session, MV_BESIDE);
    if (beside == NULL)
        return false;

    g_autofree char *first = mv_describe_origin(mv_session_playback(session)->trace);
    g_autofree char *second = mv_describe_origin(beside->trace);
    return !g_str_equal(first, second);
}

/* A side names its origin if the other's differs, or if it has no other name. */
char *mv_side_name(MvSession *session, MvColumn column)
{
    const MvTrace *trace = mv_session_side(session, column)->trace;
    g_autofree char *origin = mv_describe_origin(trace);
    g_autofree char *name = title_fits(session, trace) ? g_strdup(mv_narrate_algorithm(trace))
                                                       : mv_narrate_title(trace);

    if (name == NULL)
        return g_steal_pointer(&origin);
    return g_strjoin(" · ", name, mv_sides_differ_in_origin(session) ? origin : NULL, NULL);
}

char *mv_side_cost(MvSession *session, MvColumn column)
{
    const MvTrace *trace = mv_session_side(session, column)->trace;
    if (mv_session_hides_future(session) || !trace->complete)
        return g_strdup("");

    gulong n_steps = trace->totals.n_steps;
    g_autofree char *steps = g_strdup_printf(ngettext("%lu step", "%lu steps", n_steps), n_steps);
    g_autofree char *time = mv_describe_total_time(trace);
    return g_strjoin(" · ", steps, time, NULL);
}
