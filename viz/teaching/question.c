#include "viz/teaching/question.h"

#include "base/text.h"
#include "traces/playback/contents.h"
#include "viz/teaching/answer.h"
#include "viz/teaching/givens.h"
#include "viz/teaching/prediction.h"
#include "viz/teaching/step-cost.h"

enum { MAX_ASKED_CELLS = 16, MAX_TOLD_MISTAKES = 3, MAX_TOLD_VALUES = 8 };

/* The cells that a question is about, as MvTerm records. */
typedef struct {
    MvMessage message;
    GArray *wanted;
    GArray *optional; /* A student cannot know which cells a rank will still need. */
    GArray *before;   /* what the sender, or else the rank in question, had before the step */
    GArray *carried;
} Facts;

static void clear_facts(Facts *facts)
{
    g_clear_pointer(&facts->wanted, g_array_unref);
    g_clear_pointer(&facts->optional, g_array_unref);
    g_clear_pointer(&facts->before, g_array_unref);
    g_clear_pointer(&facts->carried, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Facts, clear_facts)

/* Of a scan, only the prefix is asked for. Its total is what the next message carries. */
static bool find_facts(const MvPlayback *playback, const MvQuestion *question, MvLabels labels,
                       Facts *facts)
{
    const MvCells *cells = playback->cells;
    MvMessage message = mv_trace_message(playback->trace, question->message);
    bool is_held = question->kind == MV_ASK_HELD;
    int n_cells =
        cells->n_columns * (is_held && cells->kind == MV_VECTOR_PREFIX ? 1 : cells->n_rows);
    MvCell list[MV_MAX_CELLS];
    int n_carried = mv_cells_of_message(cells, question->message, list);

    facts->message = message;
    facts->carried = mv_cell_terms(cells, list, n_carried, false, labels);
    if (is_held)
        mv_cells_of_rank(cells, message.to, question->step, list);
    facts->wanted = mv_cell_terms(cells, list, is_held ? n_cells : n_carried, false, labels);
    facts->optional = mv_cell_terms(cells, list, is_held ? n_cells : 0, true, labels);
    mv_cells_of_rank(cells, is_held ? message.to : message.from, question->step - 1, list);
    facts->before = mv_cell_terms(cells, list, n_cells, false, labels);
    return facts->carried != NULL && facts->wanted != NULL && facts->optional != NULL &&
           facts->before != NULL;
}

/* Asking */

static void clear_question(void *data)
{
    MvQuestion *question = data;

    g_free(question->text);
    g_free(question->hint);
    g_free(question->solution);
}

/* The steps take turns among their messages. "The message from 0 to 1" must be the only one. */
static bool choose_message(const MvTrace *trace, MvQuestion *question)
{
    uint32_t first = trace->first_message[question->step];
    uint32_t end = trace->first_message[question->step + 1];
    if (first == end || trace->has_role[MV_ROLE_PROBED])
        return false;

    question->message = first + (uint32_t)(question->step - 1) % (end - first);

    MvMessage message = mv_trace_message(trace, question->message);
    for (uint32_t i = first; i < end; i++)
        if (i != question->message && mv_trace_message(trace, i).from == message.from &&
            mv_trace_message(trace, i).to == message.to)
            return false;
    return mv_message_arrived(&message);
}

static void ask_for_cells(const MvPlayback *playback, MvQuestion *question)
{
    g_auto(Facts) facts = {};

    if (playback->cells == NULL || !choose_message(playback->trace, question) ||
        !find_facts(playback, question, question->labels, &facts) || facts.carried->len == 0 ||
        facts.wanted->len == 0 || facts.wanted->len > MAX_ASKED_CELLS)
        return;

    question->solution = mv_terms_text(facts.wanted);
    if (question->kind == MV_ASK_CARRIED)
        question->text = g_strdup_printf(_("What does rank %d send to rank %d in step %d?"),
                                         facts.message.from, facts.message.to, question->step);
    else
        question->text = g_strdup_printf(playback->cells->kind == MV_VECTOR_PREFIX
                                             ? _("What is the prefix of rank %d after step %d?")
                                             : _("What does rank %d hold after step %d?"),
                                         facts.message.to, question->step);
    question->hint = question->labels == MV_LABELS_NAMES
                         ? g_strdup_printf(_("Type the name of each piece, in the form %s."),
                                           mv_sample_names(playback->cells))
                         : g_strdup(_("Type each value, in any order."));
}

static void ask_for_cost(const MvPlayback *playback, MvQuestion *question)
{
    uint32_t size = mv_piece_size(playback->cells);
    MvStepCost cost;

    if (!mv_step_cost(playback->trace, question->step, &cost))
        return;

    GString *hint = g_string_new(NULL);
    mv_append_sentence(
        hint, _("A message of m elements takes ts + tw·m. Here ts is %.10g, and tw is %.10g."),
        cost.ts, cost.tw);
    if (size > 0 && cost.n_elements > 0)
        mv_append_sentence(
            hint, ngettext("A piece has %u element.", "A piece has %u elements.", size), size);
    else
        mv_append_sentence(hint,
                           ngettext("The longest message has %u element.",
                                    "The longest message has %u elements.", cost.n_elements),
                           cost.n_elements);
    if (cost.congestion > 1)
        mv_append_sentence(hint, _("If C messages share a link, each takes ts + tw·m·C."));
    question->text = g_strdup_printf(_("How long does step %d take?"), question->step);
    question->hint = g_string_free(hint, FALSE);
    question->solution = g_strdup_printf("%.10g", cost.time);
}

/* Its `text` stays NULL if it cannot be asked. */
static MvQuestion ask(const MvPlayback *playback, MvQuestionKind kind, int step, MvLabels labels)
{
    MvQuestion question = {.kind = kind, .step = step, .labels = labels};

    if (step < 1)
        return question;
    if (kind == MV_ASK_PAIRS) {
        question.text = g_strdup_printf(_("Who sends to whom in step %d?"), step);
        question.hint = g_strdup(_("Click a sender and then its receiver, or type pairs. Do the "
                                   "same again to take one back."));
    } else {
        (kind == MV_ASK_COST ? ask_for_cost : ask_for_cells)(playback, &question);
    }
    return question;
}

static bool repeats(const MvQuestion *question, const MvQuestion *other)
{
    return question->solution != NULL && g_strcmp0(question->solution, other->solution) == 0;
}

GArray *mv_step_questions(const MvPlayback *playback, int step, MvLabels labels)
{
    GArray *questions = g_array_new(FALSE, FALSE, sizeof(MvQuestion));

    g_array_set_clear_func(questions, clear_question);
    labels = mv_settle_labels(labels, playback);
    for (MvQuestionKind kind = 0; kind < MV_N_QUESTION_KINDS && step <= playback->trace->last_step;
         kind++) {
        MvQuestion question = ask(playback, kind, step, labels);
        MvQuestion earlier = ask(playback, kind, step - 1, labels);
        bool only_copies =
            kind == MV_ASK_HELD && questions->len > 0 &&
            repeats(&question, &g_array_index(questions, MvQuestion, questions->len - 1));

        if (question.text != NULL && !repeats(&question, &earlier) && !only_copies)
            g_array_append_val(questions, question);
        else
            clear_question(&question);
        clear_question(&earlier);
    }
    return questions;
}

/* Judging */

static int find_term(const GArray *terms, const MvTerm *term)
{
    for (guint i = 0; i < terms->len; i++)
        if (g_str_equal(g_array_index(terms, MvTerm, i).key, term->key))
            return (int)i;
    return -1;
}

/* Removes from both what they have in common. */
static void cross_out(GArray *first, GArray *second)
{
    for (guint i = first->len; i-- > 0;) {
        int place = find_term(second, &g_array_index(first, MvTerm, i));

        if (place >= 0) {
            g_array_remove_index(first, i);
            g_array_remove_index(second, (guint)place);
        }
    }
}

/* The right piece, with the wrong ranks in it. This crosses the right term out. */
static bool append_wrong_ranks(GString *text, const MvTerm *term, GArray *missed)
{
    for (guint i = 0; term->piece >= 0 && i < missed->len; i++) {
        const MvTerm *right = &g_array_index(missed, MvTerm, i);
        uint64_t extra = term->contributors & ~right->contributors;

        if (right->piece != term->piece)
            continue;
        if (extra != 0)
            mv_append_sentence(text,
                               _("%s is too much: the value of rank %d is not in this piece."),
                               term->text, __builtin_ctzll(extra));
        else
            mv_append_sentence(text, _("%s lacks the value of rank %d."), term->text,
                               __builtin_ctzll(right->contributors & ~term->contributors));
        g_array_remove_index(missed, i);
        return true;
    }
    return false;
}

static void append_mistake(GString *text, const Facts *facts, bool is_held, const MvTerm *term)
{
    bool was_there = find_term(facts->before, term) >= 0;

    if (!is_held)
        mv_append_sentence(text,
                           was_there ? _("Rank %d has %s, but does not send it here.")
                                     : _("Rank %d has no %s to send."),
                           facts->message.from, term->text);
    else
        mv_append_sentence(text,
                           was_there ? _("Rank %d had %s, but does not keep it.")
                                     : _("Rank %d does not end this step with %s."),
                           facts->message.to, term->text);
}

/* What was right has been crossed out. */
static void append_mistakes(GString *text, Facts *facts, bool is_held, GArray *wrong)
{
    for (guint i = 0; i < MIN(wrong->len, MAX_TOLD_MISTAKES); i++)
        if (!append_wrong_ranks(text, &g_array_index(wrong, MvTerm, i), facts->wanted))
            append_mistake(text, facts, is_held, &g_array_index(wrong, MvTerm, i));
    if (facts->wanted->len > 0) {
        g_autofree char *missed = mv_terms_text(facts->wanted);

        mv_append_sentence(text, _("Missed: %s."), missed);
    }
}

static char *explain_cells(const MvPlayback *playback, const MvQuestion *question,
                           const Facts *facts, MvLabels labels)
{
    const MvMessage *message = &facts->message;
    g_autofree char *carried = mv_terms_text(facts->carried);
    g_autofree char *held = mv_terms_text(facts->wanted);
    GString *text = g_string_new(NULL);

    mv_append_sentence(text, _("Rank %d sends %s to rank %d."), message->from, carried,
                       message->to);
    if (question->kind == MV_ASK_CARRIED)
        return g_string_free(text, FALSE);

    bool is_scan = playback->cells->kind == MV_VECTOR_PREFIX;
    g_autofree char *result = NULL;
    g_autofree char *operands =
        labels == MV_LABELS_NUMBERS && !is_scan && mv_trace_has_buffers(playback->trace)
            ? mv_playback_use_of(playback, message, MAX_TOLD_VALUES, &result)
            : NULL;
    if (operands != NULL)
        mv_append_sentence(text, _("Rank %d computes %s = %s."), message->to, operands, result);
    if (is_scan)
        mv_append_sentence(text, _("A prefix takes in only what comes from a lower rank."));
    mv_append_sentence(
        text, is_scan ? _("The prefix of rank %d is then %s.") : _("Rank %d then holds %s."),
        message->to, held);
    if (facts->optional->len > 0) {
        g_autofree char *spent = mv_terms_text(facts->optional);

        mv_append_sentence(text, _("It no longer needs %s."), spent);
    }
    return g_string_free(text, FALSE);
}

static char *judge_cells(const MvPlayback *playback, const MvQuestion *question, const char *typed,
                         bool *is_right, GError **error)
{
    MvLabels labels = mv_answer_labels(playback->cells, typed, question->labels);
    g_autoptr(GArray) terms = mv_read_answer(playback->cells, typed, labels, error);
    g_auto(Facts) facts = {};

    if (terms == NULL)
        return NULL;
    if (!find_facts(playback, question, labels, &facts)) {
        mv_fail(error, MV_ERROR_INPUT, "%s", question->hint);
        return NULL;
    }

    g_autofree char *explanation = explain_cells(playback, question, &facts, labels);
    cross_out(terms, facts.wanted);
    cross_out(terms, facts.optional);
    *is_right = terms->len == 0 && facts.wanted->len == 0;

    GString *text = g_string_new(*is_right ? _("Right.") : _("That is not right."));
    append_mistakes(text, &facts, question->kind == MV_ASK_HELD, terms);
    g_string_append_printf(text, "\n%s", explanation);
    return g_string_free(text, FALSE);
}

static char *judge_cost(const MvPlayback *playback, const MvQuestion *question, const char *typed,
                        bool *is_right, GError **error)
{
    MvStepCost cost = {};
    mv_step_cost(playback->trace, question->step, &cost);

    double time = mv_read_time(typed, cost.ts, cost.tw);
    if (isnan(time)) {
        mv_fail(error, MV_ERROR_INPUT, _("Type a number, or a sum such as 5 + 2*3."));
        return NULL;
    }

    *is_right = mv_is_same_time(time, cost.time);

    g_autofree char *explanation = mv_explain_step_cost(&cost);
    GString *text = g_string_new(*is_right ? _("Right.") : _("That is not right."));
    if (!*is_right && mv_find_cost_slip(&cost, time) != NULL)
        mv_append_sentence(text, "%s", mv_find_cost_slip(&cost, time));
    g_string_append_printf(text, "\n%s", explanation);
    return g_string_free(text, FALSE);
}

static char *judge_pairs(const MvPlayback *playback, const MvQuestion *question, const char *typed,
                         bool *is_right, GError **error)
{
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(MvGuess));

    if (!mv_parse_guesses(typed, playback->trace->n_ranks, guesses, error))
        return NULL;

    char *verdict = mv_judge_guesses(playback, question->step, guesses);
    *is_right = true;
    for (guint i = 0; i < guesses->len; i++)
        *is_right &= g_array_index(guesses, MvGuess, i).verdict == MV_GUESS_RIGHT;
    return verdict;
}

char *mv_judge_answer(const MvPlayback *playback, const MvQuestion *question, const char *typed,
                      bool *is_right, GError **error)
{
    return (question->kind == MV_ASK_PAIRS ? judge_pairs
            : question->kind == MV_ASK_COST
                ? judge_cost
                : judge_cells)(playback, question, typed, is_right, error);
}
