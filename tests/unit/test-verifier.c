#include "catalogue.h"
#include "support.h"
#include "verify.h"

static void prove(const MvAlgorithm *algorithm, int n_ranks, int root, int count, const char *op)
{
    g_autoptr(MvScenario) scenario = scenario_of("%s algorithm=%s ranks=%d root=%d count=%d op=%s",
                                                 mv_collectives[algorithm->collective].name,
                                                 algorithm->name, n_ranks, root, count, op);
    MvProblem problem;

    if (!mv_verify(scenario, &problem))
        g_error("%d ranks, root %d, count %d, %s: %s", n_ranks, root, count, op, problem.text);
}

static void test_is_proved(const void *data)
{
    const MvAlgorithm *algorithm = data;
    const MvCollective *collective = &mv_collectives[algorithm->collective];

    for (int n_ranks = 1; n_ranks <= MV_MAX_VERIFIED_RANKS; n_ranks++) {
        for (int root = 0; root < (collective->rooted ? n_ranks : 1); root++) {
            for (int count = 0; count <= 3; count += 1 + count) {
                prove(algorithm, n_ranks, root, count, "sum");
                if (collective->reduces)
                    prove(algorithm, n_ranks, root, count, "concat");
            }
        }
    }
}

/* A fault spoils the operations that rank 2 has just planned for round 2 of an allreduce. */
typedef struct {
    const char *name;
    void (*spoil)(MvRound *out);
    const char *verdict;
} Fault;

static const MvAlgorithm *sound_algorithm;
static const Fault *fault;

static void plan_with_fault(const MvScenario *scenario, int rank, int round, MvRound *out)
{
    sound_algorithm->plan(scenario, rank, round, out);
    if (rank == 2 && round == 2)
        fault->spoil(out);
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

    mv_round_add_work(out, &again);
}

static void overwrite_input(MvRound *out)
{
    out->work[out->n_work - 1].target.buffer = MV_INPUT;
}

static void test_fault_is_found(const void *data)
{
    g_autoptr(MvScenario) scenario = scenario_of("allreduce ranks=4 count=2 op=concat");
    MvAlgorithm broken = *scenario->algorithm;
    MvProblem problem;

    fault = data;
    sound_algorithm = scenario->algorithm;
    broken.plan = plan_with_fault;
    scenario->algorithm = &broken;
    g_assert_false(mv_verify(scenario, &problem));
    assert_contains(problem.text, fault->verdict);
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
    return g_test_run();
}
