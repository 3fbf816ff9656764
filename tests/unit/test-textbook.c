/* The figures of Grama, Gupta, Karypis and Kumar, Introduction to Parallel Computing, chapter 4. */
#include "contents.h"
#include "results.h"
#include "support.h"

static void test_step_orders(void)
{
    static const char *const cases[][2] = {
        {"broadcast", "{0→4} {0→2, 4→6} {0→1, 2→3, 4→5, 6→7}"},
        {"broadcast root=5", "{5→1} {1→3, 5→7} {1→0, 3→2, 5→4, 7→6}"},
        {"broadcast ranks=6 root=4", "{4→2} {4→0} {0→1, 2→3, 4→5}"},
        {"scatter", "{0→4} {0→2, 4→6} {0→1, 2→3, 4→5, 6→7}"},
        {"gather", "{1→0, 3→2, 5→4, 7→6} {2→0, 6→4} {4→0}"},
        {"reduce", "{1→0, 3→2, 5→4, 7→6} {2→0, 6→4} {4→0}"},
        {"reduce ranks=6 root=3 op=concat", "{1→0, 3→2, 5→4} {2→0} {4→0} {0→3}"},
        {"allreduce ranks=4", "{0→1, 1→0, 2→3, 3→2} {0→2, 1→3, 2→0, 3→1}"},
        {"allreduce ranks=6", "{0→1, 2→3} {1→3, 3→1, 4→5, 5→4} {1→4, 3→5, 4→1, 5→3} {1→0, 3→2}"},
        {"allreduce ranks=1", ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MvTrace) trace = simulate("%s", cases[i][0]);

        assert_text(steps_text(trace), cases[i][1]);
    }
}

static void test_block_sizes(void)
{
    g_autoptr(MvTrace) scatter = simulate("scatter");
    g_autoptr(MvTrace) gather = simulate("gather");

    for (size_t i = 0; i < 7; i++) {
        const MvMessage *down = mv_trace_message(scatter, i);
        const MvMessage *up = mv_trace_message(gather, i);

        g_assert_cmpuint(mv_message_bytes(scatter, down), ==, 64U >> down->step);
        g_assert_cmpuint(mv_message_bytes(gather, up), ==, 4U << up->step);
    }
}

static void test_costs(void)
{
    static const struct {
        const char *scenario;
        double time;
    } cases[] = {
        {"broadcast ranks=16 count=16", 104}, {"reduce ranks=16 count=16 root=9", 104},
        {"allreduce ranks=16 count=16", 104}, {"scatter ranks=16 count=16", 280},
        {"gather ranks=16 count=16", 280},    {"allreduce count=8", 54},
        {"allreduce count=1024", 3102},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MvTrace) trace = simulate("%s", cases[i].scenario);

        g_assert_cmpfloat(trace->totals.time, ==, cases[i].time);
    }
}

static char *result_of(const MvTrace *trace, int rank)
{
    g_autoptr(MvResults) results = mv_results_new(trace, NULL);
    uint32_t count = 0;
    const char *elements = mv_results_get(results, rank, &count);

    return elements != NULL ? mv_elements_text(trace->values.element, elements, count, 100) : NULL;
}

static void test_values(void)
{
    static const char *const cases[][2] = {
        {"allreduce", "36"},
        {"allreduce ranks=6", "21"},
        {"reduce ranks=4 root=2 op=concat values=a,b,c,d", "abcd"},
        {"reduce ranks=3 root=1 op=concat values=a,bb,c", "abbc"},
        {"gather ranks=3 root=2 count=2 values=1,2,3,4,5,6", "1:2:3:4:5:6"},
        {"reduce ranks=5 op=prod", "120"},
        {"reduce ranks=3 op=min values=3,-7,2", "-7"},
        {"reduce ranks=3 op=max type=double values=0.5,-7,0.25", "0.5"},
        {"reduce ranks=3 op=land values=2,4,8", "1"},
        {"reduce ranks=3 op=lor values=0,0,8", "1"},
        {"reduce ranks=3 op=lxor values=2,4,0", "0"},
        {"reduce ranks=3 op=band values=0x0e,7,6", "6"},
        {"reduce ranks=3 op=bor values=1,4,8", "13"},
        {"reduce ranks=3 op=bxor values=1,3,7", "5"},
        {"reduce ranks=2 values=9223372036854775807,1", "-9223372036854775808"},
        /* (1e16 + 1) + (-1e16 + 1) loses both ones. From left to right it would keep one. */
        {"reduce ranks=4 type=double values=1e16,1,-1e16,1", "0"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(MvTrace) trace = simulate("%s", cases[i][0]);

        assert_text(result_of(trace, MAX(trace->root, 0)), cases[i][1]);
    }
}

static void test_summary_has_the_same_totals(void)
{
    for (int i = 0; i < 200; i++) {
        g_autofree char *words = random_scenario(1, 70);
        g_autoptr(MvScenario) scenario = try_scenario(words, NULL);
        MvCostModel model = {g_test_rand_double(), g_test_rand_double(), g_test_rand_double()};
        g_autoptr(MvTrace) whole = mv_simulate(scenario, model, false, NULL, NULL);
        g_autoptr(MvTrace) summary = mv_simulate(scenario, model, true, NULL, NULL);

        g_assert_cmpuint(summary->messages.length, ==, 0);
        g_assert_cmpuint(summary->totals.n_messages, ==, whole->messages.length);
        g_assert_cmpuint(summary->totals.n_steps, ==, whole->totals.n_steps);
        g_assert_cmpuint(summary->totals.n_bytes, ==, whole->totals.n_bytes);
        g_assert_cmpfloat(summary->totals.time, ==, whole->totals.time);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/textbook/step-orders", test_step_orders);
    g_test_add_func("/textbook/block-sizes", test_block_sizes);
    g_test_add_func("/textbook/costs", test_costs);
    g_test_add_func("/textbook/values", test_values);
    g_test_add_func("/simulator/summary-has-the-same-totals", test_summary_has_the_same_totals);
    return g_test_run();
}
