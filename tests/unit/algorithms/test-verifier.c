#include "algorithms/catalogue.h"
#include "algorithms/parts/exchanges.h"
#include "algorithms/verify.h"
#include "tests/unit/support.h"

static int prove(MvScenario *scenario, const char *words)
{
    g_autoptr(GError) error = NULL;

    if (scenario == NULL)
        return 0;
    if (!mv_verify(scenario, &error))
        g_error("%s, root %d, count %u, %s: %s", words, scenario->root, scenario->count,
                mv_op_names[scenario->op], error->message);
    mv_scenario_free(scenario);
    return 1;
}

/* Counts of none, one, fewer than the ranks, and more but no multiple; then random options. */
static void test_is_proved(const void *data)
{
    const MvAlgorithm *algorithm = data;
    const MvCollective *collective = &mv_collectives[algorithm->collective];
    bool cuts_vector = collective->values == MV_VALUES_ONE_BLOCK ||
                       algorithm->collective == MV_REDUCE || algorithm->collective == MV_ALLREDUCE;
    int n_proved = 0;

    for (int n_ranks = 1; n_ranks <= MV_MAX_VERIFIED_RANKS; n_ranks++) {
        g_autofree char *words =
            g_strdup_printf("%s algorithm=%s ranks=%d", collective->name, algorithm->name, n_ranks);
        const int counts[] = {0, 1, 3, cuts_vector ? n_ranks + 2 : 2};
        /* The plain build proves every root. The sanitizers are six times as slow. */
        int stride = IS_SANITIZED && n_ranks > 16 ? 11 : 1;

        for (int root = 0; root < (mv_collective_is_rooted(collective) ? n_ranks : 1);
             root += stride) {
            for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
                n_proved += prove(
                    scenario_if_allowed("%s root=%d count=%d", words, root, counts[i]), words);
            if (mv_collective_reduces(collective))
                n_proved +=
                    prove(scenario_if_allowed("%s root=%d count=3 op=concat", words, root), words);
        }
        for (int i = 0; i < 8; i++) {
            g_autofree char *tuning = random_tuning(algorithm, n_ranks, true);

            n_proved += prove(scenario_if_allowed("%s", tuning), tuning);
        }
    }
    g_assert_cmpint(n_proved, >=, 7 * 12);
}

/* A fault spoils the operations that rank 2 has just planned for round 2 of an allreduce. */
typedef struct {
    const char *name;
    void (*spoil)(MvRound *out);
    const char *verdict;
} Fault;

static const MvAlgorithm *sound_algorithm;
static const Fault *fault;

static void plan_with_fault(MvPlanner *plan)
{
    sound_algorithm->plan(plan);
    if (plan->rank == 2 && plan->round == 2)
        fault->spoil(plan->out);
}

static MvTransfer *last(const MvTransfers *transfers)
{
    return &transfers->items[transfers->length - 1];
}

static void drop_send(MvRound *out)
{
    out->sends.length--;
}

static void send_elsewhere(MvRound *out)
{
    last(&out->sends)->peer = 1;
}

static void send_stale_input(MvRound *out)
{
    last(&out->sends)->range.buffer = MV_INPUT;
}

static void overrun(MvRound *out)
{
    last(&out->receives)->range.offset++;
}

static void receive_over_send(MvRound *out)
{
    last(&out->receives)->range = last(&out->sends)->range;
}

static void swap_operands(MvRound *out)
{
    MvWork *work = &out->work[out->n_work - 1];

    *work = (MvWork){work->kind, work->rank, work->target, work->right, work->left};
}

static void combine_twice(MvRound *out)
{
    MvWork again = out->work[out->n_work - 1];

    *mv_round_add_work(out) = again;
}

static void overwrite_input(MvRound *out)
{
    out->work[out->n_work - 1].target.buffer = MV_INPUT;
}

static void test_fault_is_found(const void *data)
{
    g_autoptr(MvScenario) scenario = scenario_of("allreduce ranks=4 count=2 op=concat");
    MvAlgorithm broken = *scenario->algorithm;
    g_autoptr(GError) error = NULL;

    fault = data;
    sound_algorithm = scenario->algorithm;
    broken.plan = plan_with_fault;
    scenario->algorithm = &broken;
    g_assert_false(mv_verify(scenario, &error));
    assert_contains(error->message, fault->verdict);
}

/* One round of signals is too few for four ranks. */
static void signal_once(MvPlanner *plan)
{
    plan->role = MV_ROLE_SIGNAL;
    if (mv_phase(plan, 1, 1) > 0)
        mv_exchange(plan, plan->rank ^ 1, (MvRange){}, (MvRange){});
}

/* NBX with its barrier first proves nothing about the sends. */
static void barrier_then_send(MvPlanner *plan)
{
    mv_disseminate(plan);
    mv_send_sparse_vectors(plan);
}

static void test_leaving_too_soon_is_found(void)
{
    const char *words[] = {"barrier ranks=4", "sparse-exchange ranks=4"};
    void (*plans[])(MvPlanner *) = {signal_once, barrier_then_send};

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autoptr(MvScenario) scenario = scenario_of("%s", words[i]);
        MvAlgorithm broken = *scenario->algorithm;
        g_autoptr(GError) error = NULL;

        broken.plan = plans[i];
        scenario->algorithm = &broken;
        g_assert_false(mv_verify(scenario, &error));
        assert_contains(error->message, "may leave too soon");
    }
}

int main(int argc, char **argv)
{
    static const Fault faults[] = {
        {"missing-send", drop_send, "no partner"},
        {"wrong-peer", send_elsewhere, "no partner"},
        {"stale-data", send_stale_input, "rank 0: element 0 is wrong"},
        {"overrun", overrun, "does not fit"},
        {"race", receive_over_send, "races"},
        {"swapped-operands", swap_operands, "rank 2: element 0 is out of order"},
        {"operand-twice", combine_twice, "rank 2: element 0 is wrong"},
        {"write-to-input", overwrite_input, "does not fit"},
    };

    test_init(&argc, &argv);
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        g_autofree char *path = g_strdup_printf(
            "/proved/%s/%s", mv_collectives[(*entry)->collective].name, (*entry)->name);

        g_test_add_data_func(path, *entry, test_is_proved);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *path = g_strconcat("/rejected/", faults[i].name, NULL);

        g_test_add_data_func(path, &faults[i], test_fault_is_found);
    }
    g_test_add_func("/rejected/leaving-too-soon", test_leaving_too_soon_is_found);
    return g_test_run();
}
