#include "viz/export/web/page-size.h"

#include "engine/simulate/simulator.h"

/* A picture merges the messages of a crowded step, so only so many of them count. */
enum { MAX_STEPS = 1000, MAX_MESSAGES = 20000, MOST_COUNTED_IN_STEP = 512 };

static bool fits(uint64_t n_steps, uint64_t n_messages)
{
    return n_steps <= MAX_STEPS && MIN(n_messages, n_steps * MOST_COUNTED_IN_STEP) <= MAX_MESSAGES;
}

/* Every algorithm takes a power of two. Returns 0 if none fits. */
static int find_fitting_ranks(const MvTrace *trace)
{
    MvChoices choices = *mv_trace_choices(trace);
    int best = 0;

    for (int n = 2; trace->scenario != NULL && n < trace->n_ranks; n *= 2) {
        mv_unchoose(&choices, MV_TAKES(RANKS) | MV_TAKES(ROOT));
        mv_choose_whole(&choices, MV_CHOICE_RANKS, n);

        g_autoptr(MvTrace) smaller = mv_simulate_choices(&choices, true, NULL, NULL);
        if (smaller != NULL && !fits(smaller->totals.n_steps, smaller->totals.n_messages))
            break;
        best = smaller != NULL ? n : best;
    }
    return best;
}

static bool check_trace(const MvTrace *trace, const MvSequence *sequence, GError **error)
{
    int first = CLAMP(sequence->first_step, 1, trace->last_step + 1);
    int last = MIN(sequence->last_step, trace->last_step);
    if (last < first)
        return true;

    uint32_t n_messages = trace->first_message[last + 1] - trace->first_message[first];
    int n_steps = last - first + 1;
    if (fits((uint64_t)n_steps, n_messages))
        return true;

    int n_ranks = find_fitting_ranks(trace);
    g_autofree char *advice =
        n_ranks > 0
            ? g_strdup_printf(_("It would fit with -n %d, or as one step with --step."), n_ranks)
        : mv_trace_lists_calls(trace)
            ? g_strdup(_("Choose one call with --call, or one step with --step."))
            : g_strdup(_("Choose one step with --step."));
    return mv_fail(error, MV_ERROR_INPUT,
                   _("A web page holds up to %d steps and about %d messages, but this has %d steps "
                     "and %u messages. %s"),
                   MAX_STEPS, MAX_MESSAGES, n_steps, n_messages, advice);
}

bool mv_check_page_size(const MvSequence *sequence, GError **error)
{
    return check_trace(sequence->trace, sequence, error) &&
           (sequence->beside == NULL || check_trace(sequence->beside, sequence, error));
}
