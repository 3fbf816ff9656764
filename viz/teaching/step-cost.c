#include "viz/teaching/step-cost.h"

#include "base/text.h"
#include "traces/playback/step-traffic.h"

bool mv_is_same_time(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(b);
}

static double last_arrival(const MvTrace *trace, int step)
{
    double time = 0;

    for (uint32_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
        time = fmax(time, mv_trace_message(trace, i).received);
    return time;
}

static void count_messages(const MvTrace *trace, int step, MvStepCost *cost)
{
    g_autofree int *sends = g_new0(int, (size_t)trace->n_ranks);
    g_autofree int *receives = g_new0(int, (size_t)trace->n_ranks);

    for (uint32_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);

        sends[message.from]++;
        receives[message.to]++;
        cost->n_turns = MAX(cost->n_turns, MAX(sends[message.from], receives[message.to]));
        cost->n_elements = MAX(cost->n_elements, mv_trace_range(trace, message.source)->count);
        cost->n_messages++;
    }
}

static double message_time(const MvStepCost *cost, int congestion)
{
    return cost->ts + cost->tw * cost->n_elements * congestion;
}

bool mv_step_cost(const MvTrace *trace, int step, MvStepCost *cost)
{
    if (trace->scenario == NULL || trace->measured || mv_trace_is_loggp(trace) ||
        mv_trace_number(trace, MV_CHOICE_TH) > 0)
        return false;

    *cost = (MvStepCost){.ts = mv_trace_number(trace, MV_CHOICE_TS),
                         .tw = mv_trace_number(trace, MV_CHOICE_TW),
                         .congestion = mv_step_congestion(trace, step),
                         .start = last_arrival(trace, step - 1)};
    count_messages(trace, step, cost);
    cost->time = cost->n_turns * message_time(cost, cost->congestion);
    return cost->n_messages > 0 &&
           mv_is_same_time(cost->start + cost->time, last_arrival(trace, step));
}

char *mv_explain_step_cost(const MvStepCost *cost)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GString) sum = g_string_new(NULL);

    mv_append_sentence(text,
                       ngettext("The longest message has %u element.",
                                "The longest message has %u elements.", cost->n_elements),
                       cost->n_elements);
    g_string_printf(sum, "%.10g + %.10g·%u", cost->ts, cost->tw, cost->n_elements);
    if (cost->congestion > 1) {
        mv_append_sentence(text, _("Up to %d messages share a link, which slows them."),
                           cost->congestion);
        g_string_append_printf(sum, "·%d", cost->congestion);
    }
    if (cost->n_turns > 1) {
        mv_append_sentence(text, _("One rank handles %d messages, one after another."),
                           cost->n_turns);
        g_string_prepend_c(sum, '(');
        g_string_append_printf(sum, ")·%d", cost->n_turns);
    }
    mv_append_sentence(text, _("So the step takes %s = %.10g."), sum->str, cost->time);
    return g_string_free(text, FALSE);
}

const char *mv_find_cost_slip(const MvStepCost *cost, double time)
{
    if (mv_is_same_time(time, cost->start + cost->time))
        return _("That is the time of all the steps so far.");
    if (mv_is_same_time(time, cost->n_messages * message_time(cost, cost->congestion)))
        return _("The messages of different ranks travel at the same time, so do not add them up.");
    if (mv_is_same_time(time, cost->time - cost->n_turns * cost->ts))
        return _("That leaves out ts, the time to start a message.");
    if (mv_is_same_time(time, cost->n_turns * cost->ts))
        return _("That leaves out the time for the elements.");
    if (mv_is_same_time(time, message_time(cost, 1)))
        return _("That is the time of one message that is alone.");
    return NULL;
}
