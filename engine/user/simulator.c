#include "simulator.h"

#include "cube.h"
#include "seal.h"
#include "walk.h"

/* When a rank can next send, and next receive. */
typedef struct {
    double send;
    double receive;
    double round_start;
} Ports;

MvScenario *mv_scenario_new(const MvChoices *choices, GError **error)
{
    g_autoptr(MvScenario) scenario = g_new0(MvScenario, 1);
    const char *values = choices->text[MV_CHOICE_VALUES];
    MvProblem problem;

    if (values != NULL && !g_utf8_validate(values, -1, NULL))
        mv_reject(error, _("The values are not UTF-8 text; type them in a UTF-8 locale."));
    else if (!mv_scenario_init(scenario, choices, &problem))
        mv_reject(error, "%s", problem.text);
    else
        return g_steal_pointer(&scenario);
    return NULL;
}

void mv_scenario_free(MvScenario *scenario)
{
    mv_scenario_clear(scenario);
    g_free(scenario);
}

bool mv_check_size(const MvScenario *scenario, bool summary_only, GError **error)
{
    unsigned long long n_messages = scenario->algorithm->count_messages(scenario);
    unsigned long long limit = summary_only ? MV_MAX_SUMMARY_MESSAGES : MV_MAX_MESSAGES;

    if (n_messages <= limit)
        return true;
    return mv_reject(error,
                     n_messages <= MV_MAX_SUMMARY_MESSAGES
                         ? _("This call has %llu messages, and a trace holds %llu; choose fewer "
                             "ranks, or simulate it with --summary and no file.")
                         : _("This call has %llu messages, and the limit is %llu; choose fewer "
                             "ranks."),
                     n_messages, limit);
}

static void set_number(MvTrace *trace, const char *key, double number)
{
    char text[MV_NUMBER_TEXT_SIZE];

    mv_format_double(number, text);
    mv_trace_set_fact(trace, key, text);
}

static void simulate_round(MvTrace *trace, const MvWalk *walk, MvCostModel model, Ports *ports)
{
    const MvTransfers *sends = &walk->operations.sends;
    MvMessage *messages = trace->summary_only
                              ? NULL
                              : mv_table_extend(&trace->messages, sends->length, sizeof *messages);

    for (uint32_t i = 0; i < sends->length; i++) {
        const MvTransfer *send = &sends->items[i];
        double start = MAX(ports[send->rank].send, ports[send->peer].receive);
        double end = start + (model.ts + model.tw * send->range.count +
                              model.th * mv_cube_hops(send->rank, send->peer));

        ports[send->rank].send = ports[send->peer].receive = end;
        if (messages == NULL) {
            mv_trace_count_message(trace, send->rank, send->peer,
                                   (uint64_t)send->range.count * trace->values.element.size);
            continue;
        }
        messages[i] = (MvMessage){
            .step = (uint32_t)walk->round,
            .from = send->rank,
            .to = send->peer,
            .source = mv_trace_add_range(trace, &send->range),
            .target = mv_trace_add_range(trace, &mv_walk_receive(walk, i)->range),
            .sent = start,
            .released = end,
            .awaited = ports[send->peer].round_start,
            .received = end,
        };
    }
    for (int i = 0; i < walk->n_active; i++) {
        Ports *rank = &ports[walk->active[i]];

        rank->round_start = rank->send = rank->receive = MAX(rank->send, rank->receive);
    }
    for (uint32_t i = 0; i < walk->operations.n_work; i++)
        mv_trace_add_work(trace, (uint32_t)walk->round, &walk->operations.work[i]);
    trace->totals.n_steps += sends->length > 0;
}

static bool finish(MvTrace *trace, const MvScenario *scenario, const Ports *ports, GError **error)
{
    for (int rank = 0; rank < scenario->n_ranks; rank++) {
        trace->totals.time = MAX(trace->totals.time, ports[rank].round_start);
        if (!trace->summary_only)
            *(MvRank *)mv_table_extend(&trace->ranks, 1, sizeof(MvRank)) = (MvRank){
                .shape = mv_scenario_shape(scenario, rank), .left = ports[rank].round_start};
    }
    return trace->summary_only || mv_trace_seal(trace, error);
}

MvTrace *mv_simulate(const MvScenario *scenario, MvCostModel model, bool summary_only,
                     GCancellable *cancellable, GError **error)
{
    if (!mv_check_size(scenario, summary_only, error))
        return NULL;

    g_autoptr(MvTrace) trace = mv_trace_new();
    trace->summary_only = summary_only;
    mv_scenario_tell_facts(scenario, mv_trace_set_fact, trace);
    mv_trace_set_fact(trace, "source", "simulated");
    set_number(trace, "ts", model.ts);
    set_number(trace, "tw", model.tw);
    set_number(trace, "th", model.th);
    if (!mv_trace_read_facts(trace, error))
        return NULL;

    g_autofree Ports *ports = g_new0(Ports, (gsize)scenario->n_ranks);
    MvWalk walk;
    mv_walk_init(&walk, scenario, summary_only);
    while (!g_cancellable_is_cancelled(cancellable) && mv_walk_next(&walk))
        simulate_round(trace, &walk, model, ports);
    g_assert(!walk.unmatched);
    mv_walk_clear(&walk);

    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !finish(trace, scenario, ports, error))
        return NULL;
    return g_steal_pointer(&trace);
}
