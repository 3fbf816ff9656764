/* Chooses a phase's sentence for a step, and fills in its numbers from the step's messages. */
#include <string.h>

#include "algorithms/cube.h"
#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "base/text.h"

typedef enum { FROM, TO, ON, BACK, AWAY, XOR, DIMENSION, HOPS, REACHED, SUBCUBE, N_NUMBERS } Number;

static const char *const placeholders[N_NUMBERS] = {
    "{from}", "{to}",        "{on}",   "{back}",    "{away}",
    "{xor}",  "{dimension}", "{hops}", "{reached}", "{subcube}",
};

enum { NONE = -1 };

typedef struct {
    const MvTrace *trace;
    int step;
    int64_t first_step; /* of its phase */
    int64_t last_step;
} Step;

static int number_of_message(const MvTrace *trace, size_t index, Number number)
{
    MvMessage message = mv_trace_message(trace, index);
    int bits = message.from ^ message.to;

    switch (number) {
    case FROM:
        return message.from;
    case TO:
        return message.to;
    case ON:
        return mv_wrap(message.to - message.from, trace->n_ranks);
    case BACK:
        return mv_wrap(message.from - message.to, trace->n_ranks);
    case AWAY:
        return abs(message.to - message.from);
    case XOR:
        return bits;
    case DIMENSION:
        return bits != 0 && mv_is_power_of_two(bits) ? mv_cube_dimensions(bits) : NONE;
    default:
        return mv_network_hops(&trace->network, message.from, message.to);
    }
}

/* The number that all of a step's messages have in common, or NONE. */
static int common_number(const MvTrace *trace, int step, Number number)
{
    size_t first = trace->first_message[step];
    size_t end = trace->first_message[step + 1];
    int value = first < end ? number_of_message(trace, first, number) : NONE;

    for (size_t i = first + 1; i < end && value != NONE; i++)
        if (number_of_message(trace, i, number) != value)
            return NONE;
    return value;
}

static int64_t number_of_step(const Step *step, Number number)
{
    const uint32_t *first_message = step->trace->first_message;
    int64_t place = step->step - step->first_step + 1;

    if (number == SUBCUBE)
        return place < 31 ? 1 << place : NONE;
    if (number == REACHED)
        return 1 + first_message[step->step + 1] - first_message[step->first_step];
    return common_number(step->trace, step->step, number);
}

static bool every_sender_receives(const MvTrace *trace, int step)
{
    g_autofree bool *receives = g_new0(bool, (gsize)trace->n_ranks);

    for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
        receives[mv_trace_message(trace, i).to] = true;
    for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
        if (!receives[mv_trace_message(trace, i).from])
            return false;
    return true;
}

static bool holds(const Step *step, MvStepConditions condition)
{
    const MvTrace *trace = step->trace;
    double segment = mv_trace_number(trace, MV_CHOICE_SEGMENT);

    switch (condition) {
    case MV_IF_FIRST:
        return step->step == step->first_step;
    case MV_IF_LAST:
        return step->step == step->last_step;
    case MV_IF_FULL_CUBE:
        return mv_is_power_of_two(trace->n_ranks);
    case MV_IF_SEGMENTED:
        return segment > 0 && segment < mv_trace_number(trace, MV_CHOICE_COUNT);
    case MV_IF_SWAPPED:
        return every_sender_receives(trace, step->step);
    case MV_IF_FROM_ROOT:
        return common_number(trace, step->step, FROM) == MAX(trace->root, 0);
    case MV_IF_SAME_SENDER:
        return common_number(trace, step->step, FROM) != NONE &&
               common_number(trace, step->step, FROM) == common_number(trace, step->step - 1, FROM);
    default:
        return false;
    }
}

/* Returns NULL if the step lacks one of the numbers. */
static char *fill_in(const char *sentence, const Step *step)
{
    g_autoptr(GString) text = g_string_new(NULL);

    while (*sentence != '\0') {
        Number number = 0;

        while (number < N_NUMBERS && !g_str_has_prefix(sentence, placeholders[number]))
            number++;
        if (number == N_NUMBERS) {
            g_string_append_c(text, *sentence++);
            continue;
        }

        int64_t value = number_of_step(step, number);
        if (value == NONE)
            return NULL;
        g_string_append_printf(text, "%lld", (long long)value);
        sentence += strlen(placeholders[number]);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static char *try_idea(const MvIdea *idea, const Step *step)
{
    for (int bit = 0; bit < MV_N_STEP_CONDITIONS; bit++)
        if ((idea->conditions >> bit & 1) != 0 && !holds(step, (MvStepConditions)(1 << bit)))
            return NULL;
    return fill_in(mv_translate(idea->text), step);
}

char *mv_algorithm_idea(const MvTrace *trace, int step)
{
    const MvScenarioInfo *scenario = &trace->metadata->scenario;
    int phase = mv_phase_of_step(scenario, step);

    /* In an incomplete trace, a step may not have gone as the algorithm says. */
    if (phase < 0 || step > trace->last_step || !trace->complete)
        return NULL;

    Step place = {trace, step, mv_phase_first_step(scenario, phase), scenario->phase_ends[phase]};
    const MvIdea *ideas = scenario->phases[phase].ideas;
    char *sentence = NULL;
    for (int i = 0; sentence == NULL && i < MV_MAX_IDEAS && ideas[i].text != NULL; i++)
        sentence = try_idea(&ideas[i], &place);
    return sentence;
}

/* What the messages alone show. */
static char *describe_traffic(const MvTrace *trace, int step)
{
    size_t first = trace->first_message[step];
    size_t n = trace->first_message[step + 1] - first;
    size_t n_sent = 0;
    size_t n_arrived = 0;
    int from = common_number(trace, step, FROM);
    int to = common_number(trace, step, TO);

    for (size_t i = first; i < first + n; i++) {
        MvMessage message = mv_trace_message(trace, i);

        n_sent += mv_message_exists(&message);
        n_arrived += mv_message_arrived(&message);
    }
    if (n == 0)
        return g_strdup(_("No message of this step is on record."));
    if (n_sent < n)
        return g_strdup_printf(ngettext("No message is on record for %zu receive.",
                                        "No message is on record for %zu receives.", n - n_sent),
                               n - n_sent);
    if (n_arrived < n)
        return g_strdup_printf(ngettext("No arrival is on record for %zu message.",
                                        "No arrival is on record for %zu messages.", n - n_arrived),
                               n - n_arrived);
    if (from != NONE && to != NONE)
        return g_strdup_printf(ngettext("There is %zu message, from rank %d to rank %d.",
                                        "There are %zu messages, from rank %d to rank %d.", n),
                               n, from, to);
    if (from != NONE)
        return g_strdup_printf(_("The %zu messages all come from rank %d."), n, from);
    if (to != NONE)
        return g_strdup_printf(_("The %zu messages all go to rank %d."), n, to);
    if (common_number(trace, step, AWAY) > 0)
        return g_strdup_printf(_("Each of the %zu messages goes to a rank %d away."), n,
                               common_number(trace, step, AWAY));
    if (common_number(trace, step, ON) > 0)
        return g_strdup_printf(_("Each of the %zu messages goes to the rank %d further on."), n,
                               common_number(trace, step, ON));
    return g_strdup_printf(_("This step has %zu messages."), n);
}

static const char *find_note(const MvScenarioInfo *scenario, int step)
{
    for (int i = 0; i < scenario->n_notes; i++)
        if (scenario->notes[i].step == step)
            return mv_translate(scenario->notes[i].text);
    return "";
}

static char *narrate_ending(const MvTrace *trace)
{
    const char *conclusion = mv_translate(trace->metadata->scenario.conclusion);

    if (!trace->complete)
        return mv_describe_outcome(trace);
    return g_strdup(*conclusion != '\0' ? conclusion : _("Every rank has finished."));
}

char *mv_narrate_idea(const MvTrace *trace, int step)
{
    if (step == 0)
        return mv_narrate_opening(trace);
    if (step > trace->last_step)
        return narrate_ending(trace);

    char *worded = mv_algorithm_idea(trace, step);
    g_autofree char *idea = worded != NULL ? worded : describe_traffic(trace, step);
    const char *note = find_note(&trace->metadata->scenario, step);
    return g_strjoin(" ", idea, *note != '\0' ? note : NULL, NULL);
}
