#include "executor.h"

#include "watchdog.h"

static void record_mark(const MvExecutor *executor, MvEventKind kind, int64_t time, uint64_t number)
{
    mv_journal_append(executor->journal, kind, &(MvMarkEvent){time, number}, sizeof(MvMarkEvent));
}

/* A sample precedes its event, so that a journal never shows a write without its values. */
static void on_done(void *data, uint32_t index)
{
    const MvExecutor *executor = data;
    const MvMemory *memory = &executor->plan->memory;
    const MvPlannedTransfer *transfer = &executor->plan->transfers[index];
    int64_t now = mv_now();

    if (!transfer->sending && transfer->staged)
        mv_memory_unpack(memory, &transfer->range, memory->base + transfer->offset);
    if (!transfer->sending && executor->sampling)
        mv_journal_add_sample(executor->journal, MV_SAMPLE_MESSAGE, index, memory,
                              &transfer->range);
    record_mark(executor, MV_EVENT_DONE, now, index);
}

static void exchange(MvExecutor *executor, const MvPlannedRound *round, int64_t now)
{
    const MvPlan *plan = executor->plan;
    const MvPlannedTransfer *first = plan->transfers + round->first_transfer;
    const MvPlannedTransfer *end = plan->transfers + round->end_transfer;

    for (const MvPlannedTransfer *transfer = first; transfer < end; transfer++)
        if (transfer->sending && transfer->staged)
            mv_memory_pack(&plan->memory, &transfer->range, transfer->range.count,
                           plan->memory.base + transfer->offset);
    executor->transport->post(executor->transport_state, round);

    /* Recording while the messages travel keeps it out of the measured time. */
    for (const MvPlannedTransfer *transfer = first; transfer < end; transfer++) {
        MvPostEvent event = {now,           round->step,    transfer->peer, transfer->sending,
                             executor->via, transfer->range};

        mv_journal_append(executor->journal, MV_EVENT_POST, &event, sizeof event);
    }
    mv_watchdog_feed(now);
    executor->transport->wait(executor->transport_state, round, on_done, executor);
}

static void do_work(const MvExecutor *executor, const MvPlannedRound *round, MvCombine combine)
{
    const MvPlan *plan = executor->plan;

    for (uint32_t i = round->first_work; i < round->end_work; i++) {
        const MvWork *work = &plan->work[i];
        MvWorkEvent event = {round->step, work->kind, work->target, work->left, work->right};

        mv_memory_work(&plan->memory, work, combine);
        if (executor->sampling)
            mv_journal_add_sample(executor->journal, MV_SAMPLE_WORK, i, &plan->memory,
                                  &work->target);
        mv_journal_append(executor->journal, MV_EVENT_WORK, &event, sizeof event);
    }
}

MvCallTimes mv_execute(MvExecutor *executor, uint64_t call_number)
{
    const MvPlan *plan = executor->plan;
    MvCombine combine = mv_op_function(plan->scenario->op, plan->scenario->values.element.type);
    MvCallTimes times = {.entered = mv_now()};

    record_mark(executor, MV_EVENT_ENTER, times.entered, call_number);
    for (const MvPlannedRound *round = plan->rounds; round < plan->rounds + plan->n_rounds;
         round++) {
        if (round->end_transfer > round->first_transfer)
            exchange(executor, round, round == plan->rounds ? times.entered : mv_now());
        do_work(executor, round, combine);
    }
    times.left = mv_now();
    record_mark(executor, MV_EVENT_LEAVE, times.left, call_number);
    return times;
}
