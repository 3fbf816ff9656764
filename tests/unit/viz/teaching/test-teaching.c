/* Where values come from, predictions, lessons and commands. */
#include "algorithms/showcase.h"
#include "analysis/text/narrate.h"
#include "base/keys.h"
#include "base/text.h"
#include "tests/unit/support.h"
#include "traces/playback/contents.h"
#include "traces/playback/states.h"
#include "viz/teaching/compared-trace.h"
#include "viz/teaching/describe-message.h"
#include "viz/teaching/lesson.h"
#include "viz/teaching/lineage.h"
#include "viz/teaching/prediction.h"
#include "viz/teaching/sources.h"

static MvPlayback *play(const char *words)
{
    g_autoptr(MvTrace) trace = simulate("%s", words);

    return mv_playback_new(trace, NULL, NULL);
}

static MvLocation result_of(const MvPlayback *playback, int rank, uint32_t position)
{
    return mv_location(playback, rank, (MvMoment){mv_playback_end(playback), MV_PHASE_DONE},
                       MV_RESULT, position);
}

static void test_expressions(void)
{
    static const struct {
        const char *words;
        const char *part;
        int rank;
        guint n_messages;
    } cases[] = {
        {"reduce ranks=4", "10 = ((1+2)+(3+4))\nIt comes from the inputs of ranks 0–3", 0, 3},
        {"reduce ranks=3 algorithm=linear op=max values=5,-7,6", "6 = ((5 max (-7)) max 6)", 0, 2},
        {"allreduce ranks=4 op=concat values=a,b,c,d", "abcd = ((a·b)·(c·d))", 3, 3},
        {"broadcast", "42\nIt comes from the input of rank 0. Its way: 0 → 4 → 6 → 7.", 7, 3},
        {"reduce ranks=128", "8256 = (((136+392)+(648+904))+", 0, 127},
        {"reduce ranks=100000 algorithm=pipeline", "ranks 0–99999", 0, 99999},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MvPlayback) playback = play(cases[i].words);
        g_autoptr(MvLineage) lineage =
            mv_trace_value(playback, result_of(playback, cases[i].rank, 0));

        assert_contains(lineage->text, cases[i].part);
        g_assert_cmpuint(lineage->messages->len, ==, cases[i].n_messages);
    }
}

/* MPI's definition of each result is written apart from every algorithm. */
static void test_sources_are_as_defined(void)
{
    for (int i = 0; i < 300; i++) {
        g_autofree char *words = random_scenario(1, 16, false);
        g_autoptr(MvScenario) scenario = scenario_of("%s", words);
        g_autoptr(MvPlayback) playback = play(words);
        int rank = g_test_rand_int_range(0, scenario->n_ranks);
        uint32_t size = mv_scenario_shape(scenario, rank).size[MV_RESULT];
        if (size == 0)
            continue;

        uint32_t position = (uint32_t)g_test_rand_int_range(0, (gint32)size);
        MvOrigin origin = scenario->collective->origin(scenario, rank, position);
        int sources[16];
        g_autoptr(MvSources) finder = mv_sources_new(playback);
        int n = mv_sources_find(finder, result_of(playback, rank, position), sources, 16);
        qsort(sources, (size_t)n, sizeof *sources, mv_compare_indices);
        g_assert_cmpint(n, ==, origin.last_rank - origin.first_rank + 1);
        for (int k = 0; k < n; k++)
            g_assert_cmpint(sources[k], ==, origin.first_rank + k);
    }
}

/* The ranks are busy, and the ways are long and shared. */
static void test_sources_round_a_long_ring(void)
{
    g_autoptr(MvPlayback) playback = play("allgather algorithm=ring ranks=600");
    g_autoptr(MvSources) finder = mv_sources_new(playback);

    for (int i = 0; i < 3000; i++) {
        int block = g_test_rand_int_range(0, 600);
        MvLocation location = result_of(playback, g_test_rand_int_range(0, 600), (uint32_t)block);
        int source = -1;

        g_assert_cmpint(mv_sources_find(finder, location, &source, 1), ==, 1);
        g_assert_cmpint(source, ==, block);
    }
}

/* A real run has hosts, but no choice that says where they are. */
static void test_a_compared_trace_has_the_same_hosts(void)
{
    g_autoptr(MvTrace) run = simulate("broadcast algorithm=hierarchical ranks=9 ranks-per-host=3");

    mv_unchoose(&mv_trace_edit_metadata(run)->scenario.choices, MV_TAKES(RANKS_PER_HOST));

    g_autoptr(MvTrace) model = mv_load_compared_trace(run, "simulation", &(MvProgress){}, NULL);
    for (size_t i = 0; i < run->messages.length; i++) {
        g_assert_cmpint(mv_trace_message(model, i).from, ==, mv_trace_message(run, i).from);
        g_assert_cmpint(mv_trace_message(model, i).to, ==, mv_trace_message(run, i).to);
    }
}

static void test_one_state_is_as_among_all(void)
{
    for (int i = 0; i < 300; i++) {
        g_autofree char *words = random_scenario(1, 16, false);
        g_autoptr(MvPlayback) playback = play(words);
        MvMoment moment = {g_test_rand_int_range(0, mv_playback_end(playback) + 1),
                           (MvPhase)g_test_rand_int_range(0, MV_PHASE_DONE + 1)};
        uint8_t states[16];

        mv_playback_states(playback, moment, states);
        for (int rank = 0; rank < playback->trace->n_ranks; rank++)
            g_assert_cmpint(mv_playback_state(playback, rank, moment), ==, states[rank]);
    }
}

static void test_a_message(void)
{
    g_autoptr(MvPlayback) playback = play("scatter topology=ring count=2 root=0 ranks=4");

    assert_text(
        mv_describe_message(playback, 0),
        "Step 1, rank 0 → rank 2, 32 B: 3:7:4:8\nFrom: Input, blocks 2, 3. Into: Scratch, "
        "blocks 0, 1. Route: 0 → 1 → 2, 2 hops. Modelled times: awaited 0, sent 0, received 14.");
}

static char *judge(const char *typed)
{
    g_autoptr(MvPlayback) playback = play("broadcast");
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(MvGuess));
    g_autoptr(GError) error = NULL;

    return mv_parse_guesses(typed, 8, guesses, &error) ? mv_judge_guesses(playback, 2, guesses)
                                                       : g_strdup(error->message);
}

static void test_predictions(void)
{
    static const char *const cases[][2] = {
        {"0>2, 4>6", "Step 2: all correct."},
        {" 4 → 6; 0 to 2, 0-2", "all correct"},
        {"2<0 6 <- 4", "all correct"},
        {"0<>2",
         "1 right, 1 wrong, 1 missed.\nWrong: 2 → 0. It goes the other way.\nMissed: 4 → 6."},
        {"1>3", "Rank 1 has nothing to send yet"},
        {"0>1", "belongs to step 3"},
        {"0>3", "crosses dimension 1"},
        {"", "0 right, 0 wrong, 2 missed"},
        {"0>8", "There is no rank 8"},
        {"0>2, 4", "has no partner"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = judge(cases[i][0]);

        assert_contains(text, cases[i][1]);
    }
}

static char *outline(const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(MvLesson) lesson = mv_lesson_parse(text, NULL, &error);
    GString *found = g_string_new(lesson != NULL ? lesson->title : error->message);

    for (guint i = 0; lesson != NULL && i < lesson->pages->len; i++) {
        const MvPage *page = &g_array_index(lesson->pages, MvPage, i);

        g_string_append_printf(found, "|%s|%s|%s %d %d", page->heading, page->text,
                               *page->view_request->options.operands, page->view_request->view,
                               page->view_request->step);
    }
    return g_string_free(found, FALSE);
}

static void test_lessons_as_people_type_them(void)
{
    static const char *const spellings[] = {
        "# T\n\n## One\nmpiviz scatter --view memory\nA b.\n\nC.\n## Two\nmpiviz gather --step 2\n",
        "\r\n#T \r\n##One\r\nA\r\nb.\r\n\r\n\r\n  $ mpiviz scatter --view Memory\r\nC.\r\n### "
        "Two\r\nMpiviz gather --step=2",
        "# T\r# One\r```\rmpiviz scatter –view “memory”\r```\rA b.\r\rC.\r# "
        "Two\r`mpiviz\u00a0gather —step 2`\r",
        "---\nauthor: x\n---\nT\n===\n\nOne\n---\nmpiviz simulate scatter \\\n --view memory\nA "
        "b.<!-- the\n"
        "answer -->\n\nC.\n\n---\n## Two\nmpiviz gather --step 2\n",
    };
    static const char *const mistakes[][2] = {
        {"", "It has no page"},
        {"# T\n## One\nwords\n## Two\nmpiviz scatter", "Line 2: The page “One” has no command"},
        {"# T\nmpiviz scatter\n## End\nwords\n", "Line 3: The page “End” has no command"},
        {"mpiviz scatter --root 9", "Line 1: The root cannot be"},
        {"\nmpiviz scatter --help", "Line 2: Unknown option"},
        {"mpiviz scatter --values ''", "--values is empty"},
        {"mpiviz gone.mpiviz", "nor a file"},
        {"mpiviz scater", "did you mean scatter?"},
        {"mpiviz scatter 'a", "Line 1:"},
        {"caf\xe9", "UTF-8"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_text(outline(spellings[i]), "T|One|A b.\nC.|scatter 4 -1|Two||gather -1 2");
    assert_text(outline("# T\nmpiviz scan\n#1 is\nmpiviz shows each step\n```\n# c\nx;\n```"),
                "T||#1 is mpiviz shows each step\n# c\nx;|scan -1 -1");
    assert_text(outline("# T\nmpiviz scan\nNote:\n- a\n  b\n* c\n1. d\n8 ranks"),
                "T||Note:\n- a b\n* c\n1. d 8 ranks|scan -1 -1");
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *text = outline(mistakes[i][0]);

        assert_contains(text, mistakes[i][1]);
    }
}

static void test_a_command_shows_the_same_again(void)
{
    for (int i = 0; i < 200; i++) {
        g_autofree char *words = random_scenario(1, 16, true);
        g_autoptr(MvTrace) plain = simulate("%s", words);
        MvChoices pictured = *mv_trace_choices(plain);
        mv_choose_showcase(&pictured);

        g_autoptr(MvTrace) trace = mv_simulate_choices(&pictured, false, NULL, NULL);
        const MvViewRequest shown = {
            .view = (MvViewKind)g_test_rand_int_range(MV_VIEW_CUBE, MV_N_VIEWS), .step = 1};
        g_autofree char *command = mv_view_request_command(&shown, trace);
        g_auto(GStrv) argv = NULL;

        g_assert_true(g_shell_parse_argv(command, NULL, &argv, NULL));

        g_autoptr(MvViewRequest) view_request =
            mv_view_request_parse_for_window(argv, NULL, false, NULL);
        MvChoices choices = mv_options_choices(&view_request->options);
        mv_choose_showcase(&choices);

        g_autoptr(MvTrace) again = mv_simulate_choices(&choices, false, NULL, NULL);
        g_assert_cmpint(view_request->view, ==, shown.view);
        g_assert_cmpint(view_request->step, ==, 1);
        for (MvChoice choice = 0; choice < MV_N_CHOICES; choice++) {
            char rooms[2][MV_NUMBER_TEXT_SIZE];

            if (choice != MV_CHOICE_TYPE || trace->totals.n_bytes > 0)
                g_assert_cmpstr(mv_choice_text(mv_trace_choices(again), choice, rooms[0]), ==,
                                mv_choice_text(mv_trace_choices(trace), choice, rooms[1]));
        }
    }
}

static void test_abridging_keeps_the_short_words(void)
{
    for (int trial = 0; trial < 300; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        int n_words = g_test_rand_int_range(1, 12);
        glong most = g_test_rand_int_range(1, 3000);

        for (int word = 0; word < n_words; word++) {
            for (int n = g_test_rand_int_range(1, 900); n > 0; n--)
                g_string_append(text, g_test_rand_bit() ? "é" : "7");
            g_string_append_printf(text, " to %d. ", word);
        }

        g_autofree char *abridged = mv_abridge(text->str, most);
        g_autofree char *end = g_strdup_printf(" to %d. ", n_words - 1);
        g_assert_true(g_utf8_validate(abridged, -1, NULL));
        g_assert_cmpint(g_utf8_strlen(abridged, -1), <=, most);
        g_assert_true(g_str_equal(abridged, text->str) == (g_utf8_strlen(text->str, -1) <= most));
        g_assert_true(most < 80 * n_words || g_str_has_suffix(abridged, end));
    }
}

static void test_a_rotated_tree_names_no_dimension(void)
{
    g_autoptr(MvTrace) rotated = simulate("broadcast ranks=6 root=4");
    g_autoptr(MvTrace) plain = simulate("broadcast ranks=6");

    g_assert_cmpint(mv_step_dimension(rotated, 2), ==, -1);
    g_assert_cmpint(mv_step_dimension(plain, 2), ==, 1);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/teaching/expressions", test_expressions);
    g_test_add_func("/teaching/sources-are-as-defined", test_sources_are_as_defined);
    g_test_add_func("/teaching/sources-round-a-long-ring", test_sources_round_a_long_ring);
    g_test_add_func("/teaching/one-state-is-as-among-all", test_one_state_is_as_among_all);
    g_test_add_func("/teaching/a-message", test_a_message);
    g_test_add_func("/teaching/abridging", test_abridging_keeps_the_short_words);
    g_test_add_func("/teaching/rotated-tree", test_a_rotated_tree_names_no_dimension);
    g_test_add_func("/teaching/predictions", test_predictions);
    g_test_add_func("/teaching/lessons-as-people-type-them", test_lessons_as_people_type_them);
    g_test_add_func("/teaching/a-command-shows-the-same-again",
                    test_a_command_shows_the_same_again);
    g_test_add_func("/teaching/compared-trace-has-the-same-hosts",
                    test_a_compared_trace_has_the_same_hosts);
    return g_test_run();
}
