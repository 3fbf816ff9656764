#include "viz/export/web/quiz.h"

#include "viz/export/web/json-text.h"
#include "viz/teaching/answer.h"
#include "viz/teaching/question.h"
#include "viz/teaching/step-cost.h"

enum { MAX_CHOICES = 4, MAX_LISTED_MESSAGES = 32, MAX_TRIED_RANKS = 8 };

/* Answers to try: the right one first, and then the likeliest mistakes */

typedef struct {
    bool is_reversed;
    int shift;    /* added to each receiver */
    bool is_half; /* The later half of the pairs is missing. */
} Slip;

static int compare_pairs(const void *a, const void *b)
{
    const int *first = a;
    const int *second = b;

    return first[0] != second[0] ? first[0] - second[0] : first[1] - second[1];
}

/* They are sorted, so that their order gives nothing away. */
static char *list_pairs(const MvTrace *trace, int step, Slip slip)
{
    GString *text = g_string_new(NULL);
    int pairs[MAX_LISTED_MESSAGES][2];
    size_t n = 0;

    if (step < 1 || step > trace->last_step ||
        trace->first_message[step + 1] - trace->first_message[step] > MAX_LISTED_MESSAGES)
        return g_string_free(text, FALSE);
    for (uint32_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++) {
        MvMessage message = mv_trace_message(trace, i);
        int to = (message.to + slip.shift) % trace->n_ranks;

        pairs[n][slip.is_reversed] = message.from;
        pairs[n][!slip.is_reversed] = to;
        n += !isnan(message.sent) && (to != message.from || slip.shift == 0);
    }
    qsort(pairs, n, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < (slip.is_half ? n / 2 : n); i++)
        if (i == 0 || compare_pairs(pairs[i - 1], pairs[i]) != 0)
            g_string_append_printf(text, "%s%d→%d", i > 0 ? ", " : "", pairs[i][0], pairs[i][1]);
    return g_string_free(text, FALSE);
}

static void try_pairs(GPtrArray *answers, const MvTrace *trace, int step)
{
    int n = trace->n_ranks;

    g_ptr_array_add(answers, list_pairs(trace, step, (Slip){}));
    g_ptr_array_add(answers, list_pairs(trace, step, (Slip){.is_reversed = true}));
    g_ptr_array_add(answers, list_pairs(trace, step, (Slip){.shift = 1}));
    g_ptr_array_add(answers, list_pairs(trace, step - 1, (Slip){}));
    g_ptr_array_add(answers, list_pairs(trace, step, (Slip){.shift = n - 1}));
    g_ptr_array_add(answers, list_pairs(trace, step, (Slip){.shift = n / 2}));
    g_ptr_array_add(answers, list_pairs(trace, step, (Slip){.is_half = true}));
}

static void try_cells(GPtrArray *answers, const MvCells *cells, const MvCell *list, int n,
                      MvLabels labels)
{
    g_autoptr(GArray) terms = mv_cell_terms(cells, list, n, false, labels);

    if (terms != NULL)
        g_ptr_array_add(answers, mv_terms_text(terms));
}

static void try_rank(GPtrArray *answers, const MvCells *cells, int rank, int step, MvLabels labels)
{
    MvCell row[MV_MAX_CELLS];

    mv_cells_of_rank(cells, rank, step, row);
    try_cells(answers, cells, row, cells->n_columns, labels);
}

static void try_messages(GPtrArray *answers, const MvCells *cells, uint32_t first, uint32_t end,
                         MvLabels labels)
{
    MvCell carried[MV_MAX_CELLS];

    for (uint32_t i = first; i < end; i++)
        try_cells(answers, cells, carried, mv_cells_of_message(cells, i, carried), labels);
}

static void try_contents(GPtrArray *answers, const MvCells *cells, const MvQuestion *question)
{
    const MvTrace *trace = cells->playback->trace;
    MvMessage message = mv_trace_message(trace, question->message);
    int step = question->step;
    uint32_t first = trace->first_message[step];
    bool is_held = question->kind == MV_ASK_HELD;

    g_ptr_array_add(answers, g_strdup(question->solution));
    try_rank(answers, cells, is_held ? message.to : message.from, step - 1, question->labels);
    if (is_held)
        try_rank(answers, cells, message.from, step, question->labels);
    else
        try_messages(answers, cells, first,
                     MIN(trace->first_message[step + 1], first + MAX_CHOICES), question->labels);
    try_messages(answers, cells, question->message, question->message + 1, question->labels);
    try_rank(answers, cells, message.to, step, question->labels);
    for (int rank = 0; rank < MIN(trace->n_ranks, MAX_TRIED_RANKS); rank++)
        try_rank(answers, cells, rank, step, question->labels);
}

static void try_times(GPtrArray *answers, const MvTrace *trace, int step)
{
    MvStepCost cost = {};
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    mv_step_cost(trace, step, &cost);

    const double times[] = {cost.time,
                            cost.start + cost.time,
                            cost.time * cost.n_messages,
                            cost.ts + cost.tw,
                            cost.time - cost.ts,
                            cost.time + cost.tw * cost.n_elements,
                            cost.ts};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        g_ptr_array_add(answers, g_strdup(g_ascii_formatd(text, sizeof text, "%.10g", times[i])));
}

/* Choices */

typedef struct {
    const char *text;
    char *verdict;
    bool is_right;
} Choice;

static bool is_among(const Choice *choices, int n, const char *text)
{
    for (int i = 0; i < n; i++)
        if (g_str_equal(choices[i].text, text))
            return true;
    return false;
}

/* Only the first is right. Returns 0 if not even that one is. */
static int judge_answers(const MvPlayback *playback, const MvQuestion *question,
                         const GPtrArray *answers, Choice choices[static MAX_CHOICES])
{
    int n = 0;

    for (guint i = 0; i < answers->len && n < MAX_CHOICES && (i == 0 || n > 0); i++) {
        Choice choice = {.text = answers->pdata[i]};

        if (*choice.text == '\0' || is_among(choices, n, choice.text))
            continue;
        choice.verdict = mv_judge_answer(playback, question, choice.text, &choice.is_right, NULL);
        if (choice.verdict != NULL && choice.is_right == (i == 0))
            choices[n++] = choice;
        else
            g_free(choice.verdict);
    }
    return n;
}

/* The same export gives the same page, so the right answer's place follows from the texts. */
static void put_question(GString *json, const MvQuestion *question, Choice *choices, int n)
{
    g_autoptr(GRand) random =
        g_rand_new_with_seed(g_str_hash(question->text) ^ g_str_hash(choices->text));

    mv_put_open(json, NULL, '{');
    mv_put_text(json, "text", question->text);
    mv_put_text(json, "hint", question->kind == MV_ASK_COST ? question->hint : "");
    mv_put_open(json, "choices", '[');
    while (n > 0) {
        Choice *choice = &choices[g_rand_int_range(random, 0, n)];

        mv_put_open(json, NULL, '{');
        mv_put_text(json, "text", choice->text);
        mv_put_taken_text(json, "verdict", choice->verdict);
        mv_put_whole(json, "isRight", choice->is_right);
        mv_put_close(json, '}');
        *choice = choices[--n];
    }
    mv_put_close(json, ']');
    mv_put_close(json, '}');
}

void mv_put_questions(GString *json, const MvPlayback *playback, int step, MvLabels labels)
{
    g_autoptr(GArray) questions = mv_step_questions(playback, step, labels);

    mv_put_open(json, NULL, '[');
    for (guint i = 0; i < questions->len; i++) {
        const MvQuestion *question = &g_array_index(questions, MvQuestion, i);
        g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func(g_free);
        Choice choices[MAX_CHOICES] = {};

        if (question->kind == MV_ASK_PAIRS)
            try_pairs(answers, playback->trace, step);
        else if (question->kind == MV_ASK_COST)
            try_times(answers, playback->trace, step);
        else
            try_contents(answers, playback->cells, question);

        int n = judge_answers(playback, question, answers, choices);
        if (n > 1)
            put_question(json, question, choices, n);
        else
            g_free(choices->verdict);
    }
    mv_put_close(json, ']');
}
