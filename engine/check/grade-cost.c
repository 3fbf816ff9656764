#include "engine/check/grade-cost.h"

#include "algorithms/catalogue.h"
#include "engine/check/shape.h"
#include "engine/simulate/simulator.h"

static uint64_t element_size(const MvCase *tried)
{
    static const uint64_t sizes[MV_N_CHECK_TYPES] = {
        sizeof(int), sizeof(double), MV_TEXT_WIDTH, sizeof(float), sizeof(long), 2 * sizeof(int)};

    return sizes[tried->type];
}

/* NULL for equal blocks. */
static uint32_t *list_counts(const MvContract *contract, const MvCase *tried)
{
    uint32_t *counts = contract->uneven ? g_new(uint32_t, (gsize)tried->n_ranks) : NULL;

    for (int rank = 0; counts != NULL && rank < tried->n_ranks; rank++)
        counts[rank] = mv_case_count(true, tried, rank);
    return counts;
}

/* A barrier in the middle would make several calls of the messages, so they are taken as one. */
static GArray *identify_case(const MvGrade *grade, const MvCase *tried, const MvTrace *slice)
{
    const MvCallSummary summary = {.root = tried->root,
                                   .n_messages = (uint32_t)slice->messages.length};
    const MvTracedCall all = {.trace = slice, .summary = &summary};
    g_autofree uint32_t *counts = list_counts(&grade->contract, tried);

    return mv_identify(&all,
                       &(MvHint){&mv_collectives[grade->contract.collective], tried->root,
                                 tried->count, element_size(tried), counts},
                       NULL);
}

/* On a size that a tree's root reaches by itself, any larger radix sends the same. */
static bool fits_too(const MvMatch *match, const GArray *matches, int n_ranks)
{
    for (guint i = 0; i < matches->len; i++) {
        const MvMatch *other = &g_array_index(matches, MvMatch, i);

        if (other->algorithm == match->algorithm &&
            (other->arity == match->arity || n_ranks <= match->arity + 1))
            return true;
    }
    return false;
}

/* Sizes come in falling order, so the largest one proposes the algorithms, and ranks them. */
static void keep_common_matches(MvGrade *grade, const MvOutcome *typical, bool is_largest)
{
    g_autoptr(GArray) matches = identify_case(grade, &typical->tried, typical->trace);

    if (is_largest)
        g_array_append_vals(grade->matches, matches->data, matches->len);
    for (guint i = grade->matches->len; i-- > 0;) {
        g_array_index(grade->matches, MvMatch, i).root = -1;
        if (!fits_too(&g_array_index(grade->matches, MvMatch, i), matches, typical->tried.n_ranks))
            g_array_remove_index(grade->matches, i);
    }
}

typedef struct {
    uint32_t sequence; /* of the receiver's event that completed it */
    double arrived;
    size_t previous; /* the same rank's receipt before it, plus one; or 0 */
} Receipt;

/* A send waits only for the receives that its rank had completed before it. */
static double time_of_post(const Receipt *receipts, size_t latest, uint32_t sequence)
{
    double time = 0;

    for (size_t i = latest; i > 0; i = receipts[i - 1].previous)
        if (receipts[i - 1].sequence < sequence)
            time = fmax(time, receipts[i - 1].arrived);
    return time;
}

/* The simulator's own rule, with a start-up of 1 and nothing else. */
static uint64_t count_single_port_steps(const MvTrace *trace)
{
    const MvCostModel model = {.kind = MV_MODEL_TS_TW, .ts = 1};
    g_autofree MvPorts *ports = g_new0(MvPorts, (gsize)trace->n_ranks);
    g_autofree Receipt *receipts = g_new0(Receipt, trace->messages.length);
    size_t latest[MV_MAX_CHECKED_RANKS] = {};
    double end = 0;

    for (size_t i = 0; i < trace->messages.length; i++) {
        MvMessage message = mv_trace_message(trace, i);
        MvEnvelope envelope = mv_trace_envelope(trace, i);
        MvPorts *sender = &ports[message.from];

        if (message.from == message.to)
            continue;
        sender->processor =
            time_of_post(receipts, latest[message.from], envelope.sequence[MV_SENT]);
        receipts[i] =
            (Receipt){envelope.sequence[MV_RECEIVED],
                      mv_cost_send(&model, sender, &ports[message.to], (MvJourney){}).arrived,
                      latest[message.to]};
        latest[message.to] = i + 1;
        end = fmax(end, receipts[i].arrived);
    }
    return (uint64_t)end;
}

static void keep_best(MvBest *best, const MvAlgorithm *algorithm, uint64_t value)
{
    if (best->name == NULL || value < best->value)
        *best = (MvBest){algorithm->name, value};
}

static void find_best(MvGrade *grade, const MvCase *tried)
{
    g_autofree uint32_t *counts = list_counts(&grade->contract, tried);
    MvChoices choices = {
        .text = {[MV_CHOICE_COLLECTIVE] = mv_collectives[grade->contract.collective].name,
                 [MV_CHOICE_TOPOLOGY] = mv_topology_names[MV_FULLY_CONNECTED]},
        .counts = counts};

    mv_choose_whole(&choices, MV_CHOICE_RANKS, tried->n_ranks);
    if (counts == NULL)
        mv_choose_whole(&choices, MV_CHOICE_COUNT, tried->count);
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        choices.text[MV_CHOICE_ALGORITHM] = (*entry)->name;

        g_autoptr(MvScenario) scenario = (*entry)->collective == grade->contract.collective
                                             ? mv_scenario_new(&choices, NULL)
                                             : NULL;
        g_autoptr(MvTrace) trace =
            scenario != NULL ? mv_simulate(scenario, (MvCostModel){.ts = 1}, true, NULL, NULL)
                             : NULL;
        if (trace != NULL) {
            keep_best(&grade->fewest_steps, *entry, (uint64_t)trace->totals.time);
            keep_best(&grade->fewest_bytes, *entry,
                      trace->totals.n_bytes / sizeof(int64_t) * element_size(tried));
        }
    }
}

static MvSizeCost cost_of(const MvOutcome *outcome)
{
    const MvTrace *trace = outcome->trace;
    MvSizeCost cost = {outcome->tried.n_ranks, outcome->tried.count,
                       count_single_port_steps(trace)};

    for (size_t i = 0; i < trace->messages.length; i++) {
        MvMessage message = mv_trace_message(trace, i);

        cost.bytes += message.from != message.to ? mv_message_bytes(trace, i) : 0;
        cost.n_messages += message.from != message.to;
    }
    return cost;
}

static size_t count_messages_with_data(const MvTrace *trace)
{
    size_t n = 0;

    for (size_t i = 0; i < trace->messages.length; i++)
        n += mv_message_bytes(trace, i) > 0;
    return n;
}

/* The fewest elements with which each message of the algorithm still has some. */
static bool shows_more(const MvOutcome *one, const MvOutcome *other)
{
    if (other == NULL || one->tried.n_ranks != other->tried.n_ranks)
        return other == NULL || one->tried.n_ranks > other->tried.n_ranks;

    size_t n_messages = count_messages_with_data(one->trace);
    size_t n_others = count_messages_with_data(other->trace);
    return n_messages != n_others ? n_messages > n_others : one->tried.count < other->tried.count;
}

void mv_settle_cost(MvGrade *grade, const MvFindings *findings, const MvScope *working)
{
    const MvOutcome *by_size[MV_MAX_CHECKED_RANKS + 1] = {};
    const MvOutcome *shown = NULL;
    g_autoptr(GPtrArray) traces = g_ptr_array_new();

    grade->costs = g_array_new(FALSE, FALSE, sizeof(MvSizeCost));
    grade->matches = g_array_new(FALSE, FALSE, sizeof(MvMatch));
    for (guint i = 0; i < findings->outcomes->len && !working->is_empty; i++) {
        const MvOutcome *outcome = &g_array_index(findings->outcomes, MvOutcome, i);

        if (outcome->trace == NULL ||
            mv_terms_outside(&findings->contract, working, &outcome->tried) != 0)
            continue;
        if (outcome->tried.is_typical && by_size[outcome->tried.n_ranks] == NULL)
            by_size[outcome->tried.n_ranks] = outcome;
        shown = shows_more(outcome, shown) ? outcome : shown;
    }
    for (int size = MV_MAX_CHECKED_RANKS; size > 0; size--) {
        if (by_size[size] == NULL)
            continue;
        if (grade->costs->len == 0)
            find_best(grade, &by_size[size]->tried);
        if (size > 1)
            keep_common_matches(grade, by_size[size], grade->costs->len == 0);
        g_array_prepend_vals(grade->costs, (MvSizeCost[]){cost_of(by_size[size])}, 1);
        g_ptr_array_insert(traces, 0, by_size[size]->trace);
    }
    grade->shape = mv_describe_shape((MvTrace **)traces->pdata, traces->len);
    grade->trace = shown != NULL ? mv_trace_ref(shown->trace) : NULL;
}
