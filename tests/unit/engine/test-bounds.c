/* The lower bounds of a comparison, against figures worked out from the formulas and against the
 * whole catalogue. */
#include "algorithms/catalogue.h"
#include "algorithms/collectives.h"
#include "engine/compare/bounds.h"
#include "tests/unit/support.h"

static void test_examples(void)
{
    static const struct {
        const char *words;
        double steps;
        double elements;
    } examples[] = {
        {"broadcast ranks=8 count=5", 3, 5},
        {"broadcast ranks=9 count=5", 4, 5},
        {"broadcast ranks=1 count=5", 0, 0},
        {"reduce ranks=2 count=5", 1, 5},
        {"scatter ranks=16 count=16", 4, 240},
        {"gather ranks=4 root=3 counts=0,2,0,9", 1, 2},
        {"allgather ranks=4 counts=1,2,3,4", 2, 9},
        {"allreduce ranks=8 count=1024", 3, 1792},
        {"allreduce ranks=8 count=1", 3, 2},
        {"reduce-scatter ranks=4 count=3", 2, 9},
        {"alltoall ranks=16 count=16", 4, 240},
        {"barrier ranks=5", 3, 0},
        {"shift ranks=5 count=2", 1, 2},
    };

    for (guint i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(MvScenario) scenario = scenario_of("%s", examples[i].words);
        MvBounds bounds = mv_lower_bounds(scenario);

        g_test_message("%s", examples[i].words);
        g_assert_cmpfloat(bounds.steps, ==, examples[i].steps);
        g_assert_cmpfloat(bounds.busiest_bytes, ==, 8 * examples[i].elements);
    }
}

static uint64_t busiest_in_trace(const MvTrace *trace)
{
    g_autofree uint64_t *bytes = g_new0(uint64_t, 2 * (gsize)trace->n_ranks);
    uint64_t most = 0;

    for (uint32_t i = 0; i < trace->messages.length; i++) {
        MvMessage message = mv_trace_message(trace, i);

        bytes[message.from] += mv_message_bytes(trace, i);
        bytes[trace->n_ranks + message.to] += mv_message_bytes(trace, i);
    }
    for (int i = 0; i < 2 * trace->n_ranks; i++)
        most = MAX(most, bytes[i]);
    return most;
}

/* With ts = 1 and tw = 0 the model's time counts start-ups, one at a time on each rank. So the
 * bound on steps holds for that time even where a step has several messages. */
static void check_scenario(const MvScenario *scenario)
{
    MvBounds bounds = mv_lower_bounds(scenario);
    MvRankLoad load = mv_rank_load(scenario, NULL);
    g_autoptr(MvTrace) trace = mv_simulate(scenario, (MvCostModel){.ts = 1}, false, NULL, NULL);

    g_assert_cmpuint(load.busiest_bytes, ==, busiest_in_trace(trace));
    g_assert_false((double)load.busiest_bytes < bounds.busiest_bytes);
    g_assert_false(trace->totals.time < bounds.steps);
    if (load.most_in_a_step <= 1)
        g_assert_false(trace->totals.n_steps < bounds.steps);
}

static void test_no_algorithm_beats_them(void)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        for (int n_ranks = 1; n_ranks <= 33; n_ranks++) {
            for (int round = 0; round < 3; round++) {
                g_autofree char *words = random_tuning(*entry, n_ranks, round == 0);
                g_autoptr(MvScenario) scenario = scenario_if_allowed("%s", words);

                if (scenario != NULL)
                    check_scenario(scenario);
            }
        }
    }
}

/* A bound of 0 would pass the test above. */
static void test_they_are_reached(void)
{
    for (int id = 0; id <= MV_SHIFT; id++) {
        double steps = HUGE_VAL;
        double bytes = HUGE_VAL;
        MvBounds bounds = {};

        for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
            if ((int)(*entry)->collective != id)
                continue;

            g_autoptr(MvScenario) scenario =
                scenario_of("%s algorithm=%s ranks=16%s", mv_collectives[id].name, (*entry)->name,
                            id == MV_BARRIER ? "" : " count=32");
            g_autoptr(MvTrace) trace =
                mv_simulate(scenario, (MvCostModel){.ts = 1}, true, NULL, NULL);

            bounds = mv_lower_bounds(scenario);
            steps = fmin(steps, trace->totals.time);
            bytes = fmin(bytes, (double)mv_rank_load(scenario, NULL).busiest_bytes);
        }
        g_assert_cmpfloat(steps, ==, bounds.steps);
        g_assert_cmpfloat(bytes, ==, bounds.busiest_bytes);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/bounds/examples", test_examples);
    g_test_add_func("/bounds/no-algorithm-beats-them", test_no_algorithm_beats_them);
    g_test_add_func("/bounds/they-are-reached", test_they_are_reached);
    return g_test_run();
}
