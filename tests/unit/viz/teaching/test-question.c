/* Predict's questions, with answers as students type them. */
#include "tests/unit/support.h"
#include "viz/teaching/question.h"

typedef struct {
    const char *scenario;
    int step;
    MvQuestionKind kind;
    MvLabels labels;
} Asked;

static char *judge(Asked asked, const char *typed)
{
    g_autoptr(MvTrace) trace = simulate("%s", asked.scenario);
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    g_autoptr(GArray) questions = mv_step_questions(playback, asked.step, asked.labels);
    g_autoptr(GError) error = NULL;

    for (guint i = 0; i < questions->len; i++) {
        const MvQuestion *question = &g_array_index(questions, MvQuestion, i);
        if (question->kind != asked.kind)
            continue;

        char *verdict = mv_judge_answer(playback, question, typed, &(bool){}, &error);
        return verdict != NULL ? verdict : g_strdup(error->message);
    }
    return g_strdup("not asked");
}

static void assert_verdict(Asked asked, const char *typed, const char *part)
{
    g_autofree char *verdict = judge(asked, typed);

    if (strstr(verdict, part) == NULL)
        g_error("%s: “%s” got “%s”, without “%s”", asked.scenario, typed, verdict, part);
}

/* The spellings have "|" between them. */
static void assert_right(Asked asked, const char *spellings)
{
    g_auto(GStrv) each = g_strsplit(spellings, "|", -1);

    for (char **typed = each; *typed != NULL; typed++)
        assert_verdict(asked, *typed, "Right.");
}

#define RING "allreduce algorithm=ring ranks=4 count=4"

/* In step 2, rank 1 passes on piece a, with its own value and that of rank 0. */
static void test_sums(void)
{
    const Asked carried = {RING, 2, MV_ASK_CARRIED, MV_LABELS_NAMES};
    const Asked held = {RING, 1, MV_ASK_HELD, MV_LABELS_NAMES};

    assert_right(carried, "a01|A01|a₀₁|a0+a1| a1 + A0, |a10|a_{0,1}|a0-1|a 01|(a₀+a₁)|ａ０１");
    assert_verdict(carried, "a0", "a₀ lacks the value of rank 1.\nRank 1 sends a₀₁ to rank 2.");
    assert_verdict(carried, "a012", "the value of rank 2 is not in this piece");
    assert_verdict(carried, "a01 c1", "Rank 1 has c₁, but does not send it here.");
    assert_verdict(carried, "c3", "Rank 1 has no c₃ to send. Missed: a₀₁.");
    assert_verdict(carried, "a01+a1", "counts the value of rank 1 twice");
    assert_verdict(carried, "a0+b1", "same piece");
    assert_verdict(carried, "a4", "There is no rank 4");
    assert_verdict(carried, "z0", "names no piece");
    assert_right(held, "a01 c1 d1|d1,c1,a0+a1|a01b1c1d1|a01, b1, c1 and d1");
    assert_verdict(held, "a01", "Missed: c₁, d₁.");
    assert_right((Asked){RING, 4, MV_ASK_CARRIED, MV_LABELS_NAMES},
                 "Σa|ΣA|sum a|Sum(a)|a0123|a0-3|∑a");
    assert_right((Asked){"allreduce ranks=16", 4, MV_ASK_CARRIED, MV_LABELS_NAMES},
                 "a0-7|a01234567|a0–3,4,5-7");
    assert_right((Asked){"reduce ranks=16", 3, MV_ASK_CARRIED, MV_LABELS_NAMES},
                 "a4-7|a4567|a4+a5+a6+a7");
    assert_right((Asked){"reduce ranks=16", 4, MV_ASK_CARRIED, MV_LABELS_NAMES},
                 "a8-15|a₈₋₁₅|a8,9,10,11,12-15");
}

static void test_blocks(void)
{
    const Asked alltoall = {"alltoall ranks=4", 1, MV_ASK_CARRIED, MV_LABELS_NAMES};

    assert_right(alltoall, "0>1 0>3|0->3,0->1|0→1; 0 → 3|0 to 1 and 0 TO 3");
    assert_verdict(alltoall, "0>1 0>2", "Rank 0 has 0→2, but does not send it here. Missed: 0→3.");
    assert_right((Asked){"scatter", 1, MV_ASK_CARRIED, MV_LABELS_NAMES},
                 ">4 >5 >6 >7|→4,→5,→6,→7|4 5 6 7|4-7|0>4 0>5 0>6 0>7");
    assert_right((Asked){"gather", 3, MV_ASK_CARRIED, MV_LABELS_NAMES},
                 "a4 a5 a6 a7|a4567|a4-7|5 6 7 8");
}

static void test_numbers(void)
{
    const Asked sum = {"reduce ranks=4 values=3,1,4,2", 2, MV_ASK_HELD, MV_LABELS_USUAL};
    const Asked prefix = {"scan ranks=4 values=3,1,4,1", 2, MV_ASK_HELD, MV_LABELS_USUAL};

    assert_right(sum, "10| 10, |10.0|4 + 6|4+6 = 10|1e1|a0123");
    assert_verdict(sum, "4", "Rank 0 had 4, but does not keep it.");
    assert_verdict(sum, "4", "Rank 0 computes 4 + 6 = 10.");
    assert_right(prefix, "9");
    assert_right((Asked){"scatter", 1, MV_ASK_CARRIED, MV_LABELS_USUAL}, "5:6:7:8|8,7,6,5|5 6 7 8");
    assert_right((Asked){"reduce op=concat ranks=4 values=a,b,c,d", 2, MV_ASK_CARRIED, 0}, "cd|CD");
}

/* The times are those of Grama et al., chapter 4. */
static void test_costs(void)
{
    const Asked scatter = {"scatter", 2, MV_ASK_COST, MV_LABELS_USUAL};
    const Asked shared = {"allreduce count=10 topology=ring", 3, MV_ASK_COST, MV_LABELS_USUAL};

    assert_right(scatter, "12|10+2|10 + 1*2|10+2x1 = 12|ts + 2 tw|TS+tw·2|12,0");
    assert_verdict(scatter, "26", "all the steps so far");
    assert_verdict(scatter, "24", "at the same time");
    assert_verdict(scatter, "2", "leaves out ts");
    assert_verdict(scatter, "7", "So the step takes 10 + 1·2 = 12.");
    assert_verdict(scatter, "long", "Type a number");
    assert_verdict(shared, "20", "10 + 1·10·4 = 50");
    assert_right((Asked){"scatter algorithm=linear-nonblocking", 1, MV_ASK_COST, 0}, "77");
    assert_verdict((Asked){"broadcast", 2, MV_ASK_COST, 0}, "11", "not asked");
}

static void try_question(const MvPlayback *playback, const MvQuestion *question, const char *words)
{
    static const char *const parts[] = {"a", "b", "0", "1", "17", "Σ", "₀", ">",    "-", "+", ",",
                                        " ", "=", ".", "e", "(",  "z", "→", "\xff", "*", "ts"};
    g_autoptr(GString) noise = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    bool is_right = true;

    g_free(mv_judge_answer(playback, question, "", &is_right, NULL));
    g_assert_true(!is_right || question->kind == MV_ASK_COST);
    for (int i = g_test_rand_int_range(1, 8); i > 0; i--)
        g_string_append(noise, parts[g_test_rand_int_range(0, G_N_ELEMENTS(parts))]);

    g_autofree char *verdict = mv_judge_answer(playback, question, noise->str, &is_right, &error);
    g_assert_true(g_utf8_validate(verdict != NULL ? verdict : error->message, -1, NULL));
    if (question->solution == NULL)
        return;
    is_right = false;
    g_free(mv_judge_answer(playback, question, question->solution, &is_right, NULL));
    if (!is_right)
        g_error("%s: “%s” refuses its solution “%s”", words, question->text, question->solution);
}

static void test_every_solution_is_right(void)
{
    int n_asked[MV_N_QUESTION_KINDS] = {};

    for (int i = 0; i < 300; i++) {
        g_autofree char *words = random_scenario(2, 13, false);
        g_autoptr(MvTrace) trace = simulate("%s", words);
        g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);

        for (int step = 1; step <= MIN(trace->last_step, 6); step++) {
            g_autoptr(GArray) questions =
                mv_step_questions(playback, step, i % 2 == 0 ? MV_LABELS_NAMES : MV_LABELS_NUMBERS);

            for (guint k = 0; k < questions->len; k++) {
                try_question(playback, &g_array_index(questions, MvQuestion, k), words);
                n_asked[g_array_index(questions, MvQuestion, k).kind]++;
            }
        }
    }
    for (MvQuestionKind kind = 0; kind < MV_N_QUESTION_KINDS; kind++)
        g_assert_cmpint(n_asked[kind], >, 100);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/question/sums", test_sums);
    g_test_add_func("/question/blocks", test_blocks);
    g_test_add_func("/question/numbers", test_numbers);
    g_test_add_func("/question/costs", test_costs);
    g_test_add_func("/question/every-solution-is-right", test_every_solution_is_right);
    return g_test_run();
}
