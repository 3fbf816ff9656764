#include "viz/teaching/prediction.h"

#include <string.h>

#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "base/keys.h"
#include "base/text.h"

enum { MAX_GUESSES = 4096, MAX_SHOWN_MISSES = 64, MAX_TOLD_MISTAKES = 8 };

static int find_guess(const GArray *guesses, int from, int to)
{
    for (guint i = 0; i < guesses->len; i++)
        if (g_array_index(guesses, MvGuess, i).from == from &&
            g_array_index(guesses, MvGuess, i).to == to)
            return (int)i;
    return -1;
}

static void add_guess(GArray *guesses, int from, int to)
{
    if (find_guess(guesses, from, to) < 0)
        g_array_append_vals(guesses, &(MvGuess){from, to, MV_GUESS_OPEN}, 1);
}

void mv_toggle_guess(GArray *guesses, int from, int to)
{
    if (find_guess(guesses, from, to) >= 0)
        g_array_remove_index(guesses, (guint)find_guess(guesses, from, to));
    else
        add_guess(guesses, from, to);
}

static bool has_either(const char *text, const char *first, const char *second)
{
    return strstr(text, first) != NULL || strstr(text, second) != NULL;
}

bool mv_parse_guesses(const char *text, int n_ranks, GArray *guesses, GError **error)
{
    g_array_set_size(guesses, 0);
    while (*(text += strcspn(text, G_CSET_DIGITS)) != '\0') {
        char *end = NULL;
        guint64 from = g_ascii_strtoull(text, &end, 10);
        g_autofree char *sign = g_strndup(end, strcspn(end, G_CSET_DIGITS));

        text = end + strlen(sign);
        if (*text == '\0')
            return mv_fail(error, MV_ERROR_INPUT,
                           _("The last rank has no partner; write pairs such as 0>4."));

        guint64 to = g_ascii_strtoull(text, &end, 10);
        bool goes_back = has_either(sign, "<", "←") || strstr(sign, "↔") != NULL;
        if (MAX(from, to) >= (guint64)n_ranks)
            return mv_fail(error, MV_ERROR_INPUT,
                           _("There is no rank %llu; the ranks are 0 to %d."),
                           (unsigned long long)MAX(from, to), n_ranks - 1);
        if (guesses->len >= MAX_GUESSES)
            return mv_fail(error, MV_ERROR_INPUT, _("A guess holds up to %d messages."),
                           MAX_GUESSES);
        if (!goes_back || has_either(sign, ">", "↔"))
            add_guess(guesses, (int)from, (int)to);
        if (goes_back)
            add_guess(guesses, (int)to, (int)from);
        text = end;
    }
    return true;
}

char *mv_format_guesses(const GArray *guesses)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < guesses->len; i++)
        g_string_append_printf(text, "%s%d>%d", i > 0 ? ", " : "",
                               g_array_index(guesses, MvGuess, i).from,
                               g_array_index(guesses, MvGuess, i).to);
    return g_string_free(text, FALSE);
}

/* The sender's message to `to`, or to any rank if that is -1, in the step nearest to `step`. Its
 * step is 0 if there is none. */
static MvMessage find_send(const MvPlayback *playback, int from, int to, int step)
{
    MvMessage nearest = {};

    for (uint32_t i = playback->first_action[from]; i < playback->first_action[from + 1]; i++) {
        if (playback->actions[i].kind != MV_ACTION_SEND)
            continue;

        MvMessage message = mv_trace_message(playback->trace, playback->actions[i].index);
        if ((to < 0 || message.to == to) &&
            (nearest.step == 0 || abs((int)message.step - step) <= abs((int)nearest.step - step)))
            nearest = message;
    }
    return nearest;
}

static bool is_in(MvMessage message, int step)
{
    return message.step > 0 && (int)message.step == step;
}

static void append_reason(GString *text, const MvPlayback *playback, int step, MvGuess guess)
{
    const MvTrace *trace = playback->trace;
    MvMessage same = find_send(playback, guess.from, guess.to, step);
    MvMessage other = find_send(playback, guess.from, -1, step);
    int dimension = mv_step_dimension(trace, step);

    if (is_in(find_send(playback, guess.to, guess.from, step), step))
        mv_append_sentence(text, _("It goes the other way."));
    else if (playback->milestones[guess.from].first_data >= step && mv_trace_has_buffers(trace) &&
             !trace->has_role[MV_ROLE_SIGNAL])
        mv_append_sentence(text, _("Rank %d has nothing to send yet."), guess.from);
    else if (same.step > 0)
        mv_append_sentence(text, _("That message belongs to step %u."), same.step);
    else if (playback->milestones[guess.from].last_action < step)
        mv_append_sentence(text, _("Rank %d has done its part already."), guess.from);
    else if (dimension >= 0 && (guess.from ^ guess.to) != 1 << dimension)
        mv_append_sentence(text,
                           _("This step crosses dimension %d, so partners differ in that bit "
                             "alone."),
                           dimension);
    else if (is_in(other, step))
        mv_append_sentence(text, _("Rank %d sends to rank %d instead."), guess.from, other.to);
    else
        mv_append_sentence(text, _("Rank %d sends nothing in this step."), guess.from);
}

/* What the message carries is the next question, so this does not tell. */
static void append_miss(GString *text, const MvPlayback *playback, uint32_t index, bool is_first)
{
    MvMessage message = mv_trace_message(playback->trace, index);
    int dimension = mv_step_dimension(playback->trace, (int)message.step);

    mv_append_sentence(text, _("Missed: %d → %d."), message.from, message.to);
    if (dimension >= 0 && is_first)
        mv_append_sentence(text, _("These two ranks differ only in bit %d."), dimension);
}

char *mv_judge_guesses(const MvPlayback *playback, int step, GArray *guesses)
{
    const MvTrace *trace = playback->trace;
    g_autoptr(GHashTable) pairs = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) mistakes = g_string_new(NULL);
    guint n[MV_N_VERDICTS] = {};

    for (guint i = 0; i < guesses->len; i++) {
        MvGuess *guess = &g_array_index(guesses, MvGuess, i);
        bool is_right = is_in(find_send(playback, guess->from, guess->to, step), step);

        guess->verdict = is_right ? MV_GUESS_RIGHT : MV_GUESS_WRONG;
        g_hash_table_add(pairs, mv_pair_key(guess->from, guess->to));
        if (++n[guess->verdict] <= MAX_TOLD_MISTAKES && !is_right) {
            g_string_append_c(mistakes, '\n');
            mv_append_sentence(mistakes, _("Wrong: %d → %d."), guess->from, guess->to);
            append_reason(mistakes, playback, step, *guess);
        }
    }
    for (uint32_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);

        if (isnan(message.sent) || !g_hash_table_add(pairs, mv_pair_key(message.from, message.to)))
            continue;
        if (++n[MV_GUESS_MISSED] <= MAX_SHOWN_MISSES)
            g_array_append_vals(guesses, &(MvGuess){message.from, message.to, MV_GUESS_MISSED}, 1);
        if (n[MV_GUESS_MISSED] == 1)
            g_string_append_c(mistakes, '\n');
        if (n[MV_GUESS_MISSED] <= MAX_TOLD_MISTAKES)
            append_miss(mistakes, playback, i, n[MV_GUESS_MISSED] == 1);
    }
    if (mistakes->len == 0)
        return g_strdup_printf(_("Step %d: all correct."), step);
    return g_strdup_printf(_("Step %d: %u right, %u wrong, %u missed.%s"), step, n[MV_GUESS_RIGHT],
                           n[MV_GUESS_WRONG], n[MV_GUESS_MISSED], mistakes->str);
}
