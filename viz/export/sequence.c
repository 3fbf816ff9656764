#include "viz/export/sequence.h"

#include "algorithms/showcase.h"
#include "traces/files/trace-file.h"
#include "traces/model/call-view.h"
#include "viz/teaching/compared-trace.h"

/* A lesson's page with more steps gets only its opening step on paper. */
enum { MAX_PRINTED_STEPS = 16 };

static const MvTrace *longer_of(const MvTrace *trace, const MvTrace *beside)
{
    return beside != NULL && beside->last_step > trace->last_step ? beside : trace;
}

MvSequence mv_sequence(MvTrace *trace, MvTrace *beside, MvViewKind view, MvLabels labels)
{
    int end = longer_of(trace, beside)->last_step + 1;

    return (MvSequence){.trace = mv_trace_ref(trace),
                        .beside = beside != NULL ? mv_trace_ref(beside) : NULL,
                        .view = view,
                        .labels = labels,
                        .last_step = end,
                        .last_printed_step = view == MV_VIEW_EVERY_STEP ? 0 : end};
}

void mv_sequence_clear(MvSequence *sequence)
{
    g_clear_pointer(&sequence->trace, mv_trace_unref);
    g_clear_pointer(&sequence->beside, mv_trace_unref);
    g_clear_pointer(&sequence->overview, mv_overview_unref);
}

static MvTrace *load_trace(const MvViewRequest *request, GError **error)
{
    MvChoices choices = mv_options_choices(&request->options);

    mv_choose_showcase(&choices);

    g_autoptr(MvTrace) whole = request->path != NULL
                                   ? mv_trace_load(request->path, error)
                                   : mv_simulate_choices(&choices, false, NULL, error);
    return whole != NULL ? mv_options_choose_call(&request->options, whole, error) : NULL;
}

/* A question is answered on the next page, so its own page ends where it asks. */
static void choose_steps(MvSequence *sequence, const MvViewRequest *request, int step, bool is_last)
{
    int last_with_messages = sequence->last_step - 1;
    bool asks = request->question && !request->predict;
    bool is_brief = last_with_messages - step <= MAX_PRINTED_STEPS;

    sequence->opening_step = step;
    sequence->hides_future = request->question || request->predict;
    sequence->predicts = request->predict;
    sequence->opens_code = request->code;
    sequence->explains = request->explain;
    sequence->last_printed_step =
        asks || !is_brief || (sequence->view == MV_VIEW_EVERY_STEP && !request->predict)
            ? step
            : MAX(step, last_with_messages);
    if (asks && !is_last)
        sequence->last_step = step;
}

static bool load_sequence(const MvViewRequest *request, bool is_last, MvSequence *sequence,
                          GError **error)
{
    g_autoptr(MvTrace) trace = load_trace(request, error);
    MvViewKind view = request->view;
    if (trace == NULL || !mv_settle_view(&view, trace, error))
        return false;

    /* As in the window, a program opens with its overview. */
    if (request->overview || (trace->scenario == NULL && !mv_view_request_needs_steps(request))) {
        MvOverview *overview = mv_overview_new(trace, request->overview ? error : NULL);

        if (overview != NULL)
            *sequence = (MvSequence){.trace = mv_trace_ref(trace), .overview = overview};
        if (overview != NULL || request->overview)
            return overview != NULL;
    }

    g_autoptr(MvTrace) beside =
        request->beside != NULL
            ? mv_load_compared_trace(trace, request->beside, &(MvProgress){}, error)
            : NULL;
    int step = MAX(request->step, 0);
    if ((request->beside != NULL && beside == NULL) ||
        !mv_settle_step(&step, longer_of(trace, beside), error))
        return false;
    *sequence = mv_sequence(trace, beside, view, request->labels);
    choose_steps(sequence, request, step, is_last);
    return true;
}

bool mv_sequence_of_page(const MvLesson *lesson, guint page, MvSequence *sequence, GError **error)
{
    if (load_sequence(g_array_index(lesson->pages, MvPage, page).view_request,
                      page + 1 == lesson->pages->len, sequence, error))
        return true;
    g_prefix_error(error, _("Page %u: "), page + 1);
    return false;
}

char *mv_page_heading(const MvLesson *lesson, guint page)
{
    const char *heading = g_array_index(lesson->pages, MvPage, page).heading;

    return *heading != '\0' ? g_strdup(heading) : g_strdup_printf(_("Page %u"), page + 1);
}

const char *mv_list_item_text(const char *paragraph)
{
    return g_str_has_prefix(paragraph, "- ") || g_str_has_prefix(paragraph, "* ") ? paragraph + 2
                                                                                  : NULL;
}
