/* What is said about a step must be true. These tests read the English sentences as a student
 * would, and check what they claim against the messages and the cells. */
#include "algorithms/catalogue.h"
#include "algorithms/cube.h"
#include "algorithms/formula.h"
#include "algorithms/showcase.h"
#include "analysis/text/narrate.h"
#include "tests/unit/support.h"
#include "traces/files/trace-file.h"
#include "viz/teaching/describe-cost.h"

enum { MAX_RANKS = 17, N_TUNINGS = 3 };

typedef struct {
    const MvPlayback *playback;
    const MvTrace *trace;
    int step;
    MvNamedPhase phase;
    size_t first; /* message */
    size_t end;
} Step;

/* The numbers in a sentence. */
typedef struct {
    int64_t a;
    int64_t b;
} Said;

static bool has_message(const Step *step, int from, int to)
{
    for (size_t i = step->first; i < step->end; i++) {
        MvMessage message = mv_trace_message(step->trace, i);

        if ((from < 0 || message.from == from) && (to < 0 || message.to == to))
            return true;
    }
    return false;
}

static int n_cells_held(const Step *step, int rank, bool only_finished)
{
    const MvCells *cells = step->playback->cells;
    MvCell row[MV_MAX_CELLS];
    int n = 0;

    mv_cells_of_rank(cells, rank, step->step, row);
    for (int i = 0; i < cells->n_columns; i++)
        n += row[i].holding != NULL && (!only_finished || mv_cell_is_full(cells, row[i]));
    return n;
}

static int64_t count_of(const Step *step)
{
    return (int64_t)mv_trace_number(step->trace, MV_CHOICE_COUNT);
}

/* Claims about each message `m`, of `n` elements. */
#define CLAIM(name, truth)                                                                         \
    static bool name(const Step *step, MvMessage m, int64_t n, Said said)                          \
    {                                                                                              \
        [[maybe_unused]] int p = step->trace->n_ranks;                                             \
        return truth;                                                                              \
    }

CLAIM(goes_on, m.to == (m.from + said.a) % p)
CLAIM(goes_back, m.from == (m.to + said.a) % p)
CLAIM(goes_away, m.to == m.from + said.a || m.to == m.from - said.a)
CLAIM(crosses, (m.from ^ m.to) == 1 << said.a)
CLAIM(goes_next, m.to == (m.from + 1) % p)
CLAIM(comes_from, m.from == said.a)
CLAIM(goes_to, m.to == said.a)
CLAIM(leaves_root, m.from == step->trace->root)
CLAIM(reaches_root, m.to == step->trace->root)
CLAIM(is_answered, has_message(step, m.to, m.from))
CLAIM(stays_in_row, m.from / mv_grid(p, 2).size[0] == m.to / mv_grid(p, 2).size[0])
CLAIM(stays_in_column, (m.from - m.to) % mv_grid(p, 2).size[0] == 0)
CLAIM(stays_in_host, mv_trace_reach(step->trace, m.from, m.to) == MV_WITHIN_HOST)
CLAIM(stays_in_switch, mv_trace_reach(step->trace, m.from, m.to) != MV_ACROSS_SWITCHES)
CLAIM(is_in_no_cube, !mv_is_power_of_two(p))
CLAIM(halves_senders, step->end - step->first == 1U << (step->phase.last_step - step->step))
CLAIM(carries_share, (n * said.b) == said.a * count_of(step))
CLAIM(carries_vector, n == count_of(step))
CLAIM(carries_blocks, n == said.a * count_of(step))
CLAIM(carries_elements, n == said.a)
CLAIM(is_empty, n == 0)
CLAIM(has_blocks, !(mv_trace_number(step->trace, MV_CHOICE_COUNT) > 0) ||
                      n_cells_held(step, m.to, false) == said.a)
CLAIM(has_pieces, count_of(step) < 1 << mv_floor_log(p) || n_cells_held(step, m.to, true) == said.a)

static bool all_send(const Step *step, MvMessage m, int64_t n, Said said)
{
    for (int rank = 0; rank < step->trace->n_ranks; rank++)
        if (!has_message(step, rank, -1))
            return false;
    return true;
}

static bool so_many_have_it(const Step *step, MvMessage m, int64_t n, Said said)
{
    const MvCells *cells = step->playback->cells;
    int n_holders = 0;

    for (int rank = 0; n > 0 && rank < step->trace->n_ranks; rank++)
        n_holders += n_cells_held(step, rank, mv_cells_combine(cells)) > 0;
    return n == 0 || n_holders == said.a;
}

static struct {
    const char *pattern;
    bool (*holds)(const Step *step, MvMessage m, int64_t n, Said said);
    GRegex *regex;
    int n_checked;
} claims[] = {
    {"rank that is (\\d+) further on", goes_on},
    {"rank that is (\\d+) further back", goes_back},
    {"rank that is (\\d+) away", goes_away},
    {"dimension (\\d+)", crosses},
    {"^(?!In every).* the next rank", goes_next},
    {"^Rank (\\d+) ", comes_from},
    {"(?:to|asks|tells|sends) rank (\\d+)", goes_to},
    {"^The root (?:sends|asks|cuts|starts)", leaves_root},
    {"(?<!way) to the root\\.|reaches the root", reaches_root},
    {"^(?!The one rank).* swaps? (?!now)(?!\\.)", is_answered},
    {"In (?:every|one) row|along (?:one|its) row", stays_in_row},
    {"In (?:every|the root's) column|along its column", stays_in_column},
    {"no message leaves a host", stays_in_host},
    {"no message leaves its switch", stays_in_switch},
    {"not a power of two", is_in_no_cube},
    {"^Half of the remaining ranks", halves_senders},
    {"^Each rank (?:sends|passes|swaps|signals|halves|changes)|^Every block", all_send},
    {"so that (\\d+) ranks have", so_many_have_it},
    {"so (?:it )?has (\\d+)(?: blocks|\\.)", has_blocks},
    {"so has (\\d+) of them", has_pieces},
    {"(?:Each|The) message carries (\\d+)/(\\d+) of the vector", carries_share},
    {"(?:Each|The) message carries the whole vector", carries_vector},
    {"(?:Each|The) message carries (\\d+) block", carries_blocks},
    {"(?:Each|The) message carries (\\d+) element", carries_elements},
    {"The messages? (?:is|are) empty|with an empty message", is_empty},
};

static int64_t number_in(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);

    return digits != NULL ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

static void check_claims(const Step *step, const char *sentence, const char *words)
{
    for (size_t k = 0; k < G_N_ELEMENTS(claims); k++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(claims[k].regex, sentence, 0, &match))
            continue;

        Said said = {number_in(match, 1), number_in(match, 2)};
        for (size_t i = step->first; i < step->end; i++) {
            uint64_t n = mv_message_bytes(step->trace, i) / step->trace->values.element.size;

            if (!claims[k].holds(step, mv_trace_message(step->trace, i), (int64_t)n, said))
                g_error("%s, step %d: “%s” is false in “%s”", words, step->step, claims[k].pattern,
                        sentence);
        }
        claims[k].n_checked++;
    }
}

static void check_words(MvTrace *trace, const char *words)
{
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    MvNamedPhase phases[MV_MAX_PHASES];
    int n_phases = mv_narrate_phases(trace, phases);
    int number = 1;

    for (int i = 0; i < n_phases; i++) {
        g_assert_cmpstr(phases[i].name, !=, "");
        g_assert_cmpint(phases[i].first_step, ==, number);
        for (; number <= phases[i].last_step; number++) {
            Step step = {playback,
                         trace,
                         number,
                         phases[i],
                         trace->first_message[number],
                         trace->first_message[number + 1]};
            g_autofree char *idea = mv_algorithm_idea(trace, number);
            g_autofree char *size = mv_narrate_size(trace, number);

            if (idea == NULL || strchr(idea, '{') != NULL)
                g_error("%s: step %d has no idea", words, number);
            check_claims(&step, idea, words);
            check_claims(&step, size, words);
        }
    }
    g_assert_cmpint(number, ==, trace->last_step + 1);
}

static double value_of(const char *formula, const MvTrace *trace)
{
    const MvSymbol symbols[] = {{"ts", mv_trace_number(trace, MV_CHOICE_TS)},
                                {"tw", mv_trace_number(trace, MV_CHOICE_TW)},
                                {"th", mv_trace_number(trace, MV_CHOICE_TH)},
                                {"m", mv_trace_number(trace, MV_CHOICE_COUNT)},
                                {}};

    return mv_formula_value(formula, symbols);
}

static void check_costs(MvTrace *trace, const char *words)
{
    double time = 0;

    for (int step = 1; step <= trace->last_step; step++) {
        g_autofree char *formula = mv_cost_formula_so_far(trace, step);

        for (size_t i = trace->first_message[step]; i < trace->first_message[step + 1]; i++)
            time = MAX(time, mv_trace_message(trace, i).received);
        if (formula == NULL || !(fabs(value_of(formula, trace) - time) <= 1e-9 * time))
            g_error("%s, step %d: %s is not %g", words, step, formula, time);
    }
    g_assert_cmpfloat(time, ==, trace->totals.time);
}

static MvTrace *simulate_under(MvCostModel model, const char *words, int count)
{
    g_autoptr(MvScenario) scenario = scenario_of("%s count=%d", words, count);

    return mv_simulate(scenario, model, false, NULL, NULL);
}

/* Every algorithm on every size, with random roots, counts, options and machines. */
static void for_the_catalogue(void (*check)(MvTrace *trace, const char *words))
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        for (int k = 0; k < MAX_RANKS * N_TUNINGS; k++) {
            int n_ranks = 1 + k % MAX_RANKS;
            bool reduces = mv_collective_reduces(&mv_collectives[(*entry)->collective]);
            g_autofree char *tuning = random_tuning(*entry, n_ranks, k >= MAX_RANKS);
            g_autofree char *words =
                g_strconcat(tuning, reduces && k >= 2 * MAX_RANKS ? " op=concat" : "", NULL);
            MvCostModel model = {.ts = 7.3, .tw = 0.11, .th = 0.7 * g_test_rand_bit()};
            g_autoptr(MvScenario) scenario = scenario_if_allowed("%s", words);
            g_autoptr(MvTrace) trace =
                scenario != NULL ? mv_simulate(scenario, model, false, NULL, NULL) : NULL;

            if (trace != NULL)
                check(trace, words);
        }
    }
}

static void test_every_step_has_a_true_idea(void)
{
    for (size_t k = 0; k < G_N_ELEMENTS(claims); k++)
        claims[k].regex = g_regex_new(claims[k].pattern, G_REGEX_OPTIMIZE, 0, NULL);
    for_the_catalogue(check_words);
    for (size_t k = 0; k < G_N_ELEMENTS(claims); k++) {
        if (claims[k].n_checked == 0)
            g_error("No sentence says “%s”", claims[k].pattern);
        g_regex_unref(claims[k].regex);
    }
}

static void test_cost_so_far_is_the_simulated_time(void)
{
    for_the_catalogue(check_costs);
}

/* The sum that one simulation gives must also hold for another count and other times. */
static void test_total_cost_is_the_formula(void)
{
    int n_compared = 0;

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        for (int p = 15; p <= 16; p++) {
            g_autofree char *words =
                g_strdup_printf("%s algorithm=%s ranks=%d",
                                mv_collectives[(*entry)->collective].name, (*entry)->name, p);
            g_autoptr(MvScenario) scenario = scenario_if_allowed("%s count=%d", words, 2 * p);
            if (scenario == NULL || !mv_cost_is_exact(scenario) ||
                (*entry)->collective == MV_BLOCK_FETCH)
                continue;

            g_autoptr(MvTrace) trace = simulate("%s count=%d", words, 2 * p);
            g_autoptr(MvTrace) other =
                simulate_under((MvCostModel){.ts = 3, .tw = 5}, words, 6 * p);
            g_autofree char *sum = mv_cost_formula_so_far(trace, trace->last_step);
            g_assert_cmpfloat_with_epsilon(value_of(sum, other), mv_trace_formula_value(other),
                                           1e-6);
            n_compared++;
        }
    }
    g_assert_cmpint(n_compared, >, count_algorithms());
}

static void test_ring_allreduce(void)
{
    g_autoptr(MvTrace) trace = simulate("allreduce algorithm=ring ranks=4 count=4");
    g_autoptr(MvTrace) loggp = simulate_under((MvCostModel){MV_MODEL_LOGGP, .latency = 5},
                                              "allreduce algorithm=ring ranks=4", 4);
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    g_autofree char *names = mv_narrate_step(playback, 2, MV_LABELS_NAMES);
    g_autofree char *modelled = mv_narrate_cost(loggp, 2);

    assert_text(mv_narrate_title(trace), "Ring allreduce on 4 ranks");
    assert_text(mv_narrate_heading(trace, 2), "Reduce-scatter, step 2 of 3");
    assert_text(mv_narrate_heading(trace, 4), "Allgather, step 1 of 3");
    assert_text(mv_narrate_size_and_cost(trace, 2),
                "Each message carries 1/4 of the vector. Cost so far: 2·(ts + tw·m/4) = 22.");
    assert_contains(names, "Rank 1 sends a₀₁ to rank 2. Rank 2 then has a₀₁₂.");
    assert_contains(modelled, "Modelled time so far: ");
}

static MvTrace *load_data(const char *name)
{
    return mv_trace_load(g_test_get_filename(G_TEST_DIST, "data", name, NULL), NULL);
}

static void test_old_traces_get_words(void)
{
    g_autoptr(MvTrace) run = load_data("v1-measured.mpiviz");
    g_autoptr(MvTrace) program = load_data("v3-recorded.mpiviz");
    g_autofree char *idea = mv_narrate_idea(run, 2);
    g_autofree char *cost = mv_narrate_cost(run, 2);

    assert_text(mv_narrate_title(run), "Recursive doubling allreduce on 4 ranks");
    assert_contains(idea, "with the rank that is 2 away");
    g_assert_true(g_str_has_prefix(cost, "Measured time so far: "));
    assert_text(mv_narrate_idea(program, 1), "There is 1 message, from rank 2 to rank 0.");
}

/* A later release may have an algorithm that this one does not know. */
static void test_a_file_has_its_own_words(void)
{
    g_autoptr(MvTrace) trace = simulate("allreduce algorithm=rabenseifner ranks=6 count=4");
    g_autofree char *path = scratch_path("words.mpiviz");

    mv_trace_edit_metadata(trace)->scenario.choices.text[MV_CHOICE_ALGORITHM] = "unknown";
    g_assert_true(mv_trace_save(trace, path, NULL));

    g_autoptr(MvTrace) loaded = mv_trace_load(path, NULL);
    assert_text(mv_narrate_title(loaded), "Rabenseifner allreduce on 6 ranks");
    for (int step = 1; step <= trace->last_step; step++) {
        g_autofree char *idea = mv_algorithm_idea(trace, step);
        g_autofree char *heading = mv_narrate_heading(trace, step);

        assert_text(mv_algorithm_idea(loaded, step), idea);
        assert_text(mv_narrate_heading(loaded, step), heading);
    }
}

static void test_every_name_chooses_its_algorithm(void)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        g_autofree char *option = g_strdelimit(g_ascii_strdown((*entry)->title, -1), " ", '-');
        const char *names[] = {(*entry)->name, (*entry)->title, option, (*entry)->open_mpi};
        GError *error = NULL;

        g_assert_nonnull((*entry)->good_for);
        for (size_t i = 0; i < G_N_ELEMENTS(names) && names[i] != NULL; i++)
            if (mv_catalogue_choose((*entry)->collective, names[i], &error) != *entry)
                g_error("%s does not choose %s", names[i], (*entry)->name);
        g_assert_no_error(error);
    }
}

static MvChoices showcase_of(const char *collective, const char *algorithm, const char *ranks,
                             const char *count)
{
    MvChoices choices = {.text = {[MV_CHOICE_COLLECTIVE] = collective,
                                  [MV_CHOICE_ALGORITHM] = algorithm,
                                  [MV_CHOICE_RANKS] = ranks,
                                  [MV_CHOICE_COUNT] = count}};

    mv_choose_showcase(&choices);
    return choices;
}

static void test_showcase_fills_only_what_is_open(void)
{
    MvChoices ring = showcase_of("allreduce", "ring", "6", NULL);
    MvChoices typed = showcase_of("bcast", "pipeline", NULL, "10");
    MvChoices hosts = showcase_of("reduce", "hierarchical", NULL, NULL);

    g_assert_cmpfloat(mv_chosen_number(&ring, MV_CHOICE_COUNT), ==, 6);
    g_assert_cmpstr(typed.text[MV_CHOICE_COUNT], ==, "10");
    g_assert_cmpfloat(mv_chosen_number(&typed, MV_CHOICE_SEGMENT), ==, 3);
    g_assert_cmpuint(hosts.numbered, ==, MV_TAKES(RANKS_PER_HOST) | MV_TAKES(HOSTS_PER_SWITCH));
    g_assert_cmpuint(showcase_of("allreduce", "ring", "65", NULL).numbered, ==, 0);
    g_assert_cmpuint(showcase_of("allreduce", "ring", "many", NULL).numbered, ==, 0);
    g_assert_cmpuint(showcase_of("allreduce", "rung", NULL, NULL).numbered, ==, 0);
}

/* Only a signal and a request have nothing to carry. */
static void test_showcase_has_no_empty_message(void)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        for (int p = 2; p <= MAX_RANKS && !g_str_equal((*entry)->name, "linear-sync"); p++) {
            g_autofree char *ranks = g_strdup_printf("%d", p);
            MvChoices choices =
                showcase_of(mv_collectives[(*entry)->collective].name, (*entry)->name, ranks, NULL);
            g_autoptr(MvTrace) trace = mv_simulate_choices(&choices, false, NULL, NULL);

            for (size_t i = 0; trace != NULL && i < trace->messages.length; i++)
                if (mv_message_bytes(trace, i) == 0 &&
                    mv_trace_message(trace, i).role != MV_ROLE_SIGNAL)
                    g_error("%s on %d ranks sends an empty message", (*entry)->title, p);
        }
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/words/every-step-has-a-true-idea", test_every_step_has_a_true_idea);
    g_test_add_func("/words/cost-so-far", test_cost_so_far_is_the_simulated_time);
    g_test_add_func("/words/total-cost-is-the-formula", test_total_cost_is_the_formula);
    g_test_add_func("/words/ring-allreduce", test_ring_allreduce);
    g_test_add_func("/words/old-traces", test_old_traces_get_words);
    g_test_add_func("/words/a-file-has-its-own", test_a_file_has_its_own_words);
    g_test_add_func("/words/names", test_every_name_chooses_its_algorithm);
    g_test_add_func("/showcase/fills-only-what-is-open", test_showcase_fills_only_what_is_open);
    g_test_add_func("/showcase/no-empty-message", test_showcase_has_no_empty_message);
    return g_test_run();
}
