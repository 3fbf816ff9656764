/* Runs the whole catalogue for real, many scenarios to a launch. The ranks compare each result with
 * the MPI library's, and the launcher compares each message and value with the simulation's.
 *
 * Usage: test-catalogue-runs MPIVIZ TRANSPORT send|write|read RANKS... */
#include "catalogue.h"
#include "programs.h"
#include "run.h"
#include "support.h"

enum { N_RANDOM_SCENARIOS = 25 };

static MvRunOptions options;
static MvVia via;

static GPtrArray *list_scenarios(int n_ranks)
{
    GPtrArray *scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)mv_scenario_free);
    const int roots[] = {0, n_ranks / 2, n_ranks - 1};

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++)
        for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
            g_ptr_array_add(scenarios, scenario_of("%s algorithm=%s ranks=%d root=%d %s",
                                                   mv_collectives[(*entry)->collective].name,
                                                   (*entry)->name, n_ranks, roots[i],
                                                   (const char *[]){"count=1", "count=3000",
                                                                    "count=2 op=concat"}[i]));
    for (int i = 0; i < N_RANDOM_SCENARIOS; i++) {
        g_autofree char *words = random_scenario(n_ranks, n_ranks);

        g_ptr_array_add(scenarios, try_scenario(words, NULL));
    }
    return scenarios;
}

static void check_trace(const MvTrace *trace, const MvScenario *scenario)
{
    bool rounds = scenario->collective->reduces && scenario->values.element.type == MV_TYPE_DOUBLE;

    g_test_message("%s by %s, root %d", scenario->collective->name, scenario->algorithm->name,
                   scenario->root);
    g_assert_true(trace->complete);
    g_assert_cmpstr(mv_trace_fact(trace, "source"), ==, options.transport);
    g_assert_cmpstr(mv_trace_fact(trace, "simulation-check"), ==, "equal");
    if (!rounds || !g_str_equal(mv_trace_fact(trace, "library-check"), "close"))
        g_assert_cmpstr(mv_trace_fact(trace, "library-check"), ==, "equal");
    for (size_t i = 0; i < trace->messages.length; i++)
        g_assert_cmpint(mv_trace_message(trace, i)->via, ==, via);
}

static void test_catalogue(const void *n_ranks)
{
    g_autoptr(GPtrArray) scenarios = list_scenarios(GPOINTER_TO_INT(n_ranks));
    g_autofree const MvScenario **list = g_new0(const MvScenario *, scenarios->len + 1);
    g_autoptr(GError) error = NULL;
    g_autoptr(MvRun) run = mv_run_new(&options, NULL, &error);

    memcpy(list, scenarios->pdata, scenarios->len * sizeof(void *));
    g_autoptr(GPtrArray) traces = mv_run_execute(run, list, NULL, NULL, NULL, &error);
    g_assert_no_error(error);
    for (guint i = 0; i < traces->len; i++)
        check_trace(traces->pdata[i], list[i]);
    g_assert_cmpuint(traces->len, ==, scenarios->len);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_assert_cmpint(argc, >, 4);
    mv_program_init(argv[1]);
    via = g_str_equal(argv[3], "send")   ? MV_VIA_SEND
          : g_str_equal(argv[3], "read") ? MV_VIA_READ
                                         : MV_VIA_WRITE;
    options = (MvRunOptions){.transport = argv[2], .pull = via == MV_VIA_READ, .repeat = 2};
    for (int i = 4; i < argc; i++) {
        g_autofree char *path = g_strdup_printf("/%s/%s/%s-ranks", argv[2], argv[3], argv[i]);

        g_test_add_data_func(path, GINT_TO_POINTER((int)g_ascii_strtoll(argv[i], NULL, 10)),
                             test_catalogue);
    }
    return g_test_run();
}
