#include "plan.h"

#include <mpi.h>
#include <stdlib.h>

static size_t buffers_size(const MvPlan *plan)
{
    return mv_shape_elements(&plan->shape) * plan->memory.element_size;
}

static void add_transfers(MvPlan *plan, const MvTransfers *transfers, bool sending, size_t *staging)
{
    for (uint32_t i = 0; i < transfers->length; i++) {
        const MvRange *range = &transfers->items[i].range;
        MvPlannedTransfer *planned = &plan->transfers[plan->n_transfers++];
        uint32_t position = 0;

        *planned = (MvPlannedTransfer){
            .sending = sending,
            .staged = mv_range_piece(range, 0, &position) < range->count,
            .peer = transfers->items[i].peer,
            .range = *range,
            .n_bytes = range->count * plan->memory.element_size,
        };
        planned->offset =
            planned->staged ? *staging : mv_memory_offset(&plan->memory, range->buffer, position);
        *staging += planned->staged ? planned->n_bytes : 0;
    }
}

static void add_round(MvPlan *plan, const MvRound *operations, int step, uint32_t first_work)
{
    uint32_t n = operations->sends.length + operations->receives.length;
    size_t staging = buffers_size(plan);

    if (n == 0 && operations->n_work == first_work)
        return;
    plan->rounds[plan->n_rounds++] = (MvPlannedRound){
        (uint32_t)step, plan->n_transfers, plan->n_transfers + n, first_work, operations->n_work};
    plan->transfers = mv_resize(plan->transfers, plan->n_transfers + n, sizeof *plan->transfers);

    /* Receives go first, so that a fast peer's message finds its place ready. */
    add_transfers(plan, &operations->receives, false, &staging);
    add_transfers(plan, &operations->sends, true, &staging);
    if (staging > plan->arena_size)
        plan->arena_size = staging;
    if (n > plan->widest_round)
        plan->widest_round = n;
}

void mv_plan_init(MvPlan *plan, const MvScenario *scenario, int rank)
{
    int last_round = scenario->algorithm->count_rounds(scenario);
    MvRound operations = {.rank = rank};

    *plan = (MvPlan){
        .scenario = scenario,
        .shape = mv_scenario_shape(scenario, rank),
        .memory = {NULL, &plan->shape, scenario->values.element.size},
        .rounds = mv_allocate((size_t)last_round + 1, sizeof *plan->rounds),
    };
    plan->arena_size = buffers_size(plan) + 1; /* Neither MPI nor verbs likes an empty region. */
    for (int round = mv_next_round(scenario, rank, 0); round <= last_round;
         round = mv_next_round(scenario, rank, round + 1)) {
        uint32_t first_work = operations.n_work;

        operations.sends.length = operations.receives.length = 0;
        scenario->algorithm->plan(scenario, rank, round, &operations);
        add_round(plan, &operations, round, first_work);
    }
    plan->work = operations.work;
    operations.work = NULL;
    mv_round_clear(&operations);
}

void mv_plan_clear(MvPlan *plan)
{
    free(plan->transfers);
    free(plan->work);
    free(plan->rounds);
}

void mv_plan_meet_peers(MvPlan *plan)
{
    uint64_t(*places)[2][2] = mv_allocate(plan->widest_round, sizeof *places);
    MPI_Request *requests = mv_allocate(2 * (size_t)plan->widest_round, sizeof(MPI_Request));

    for (const MvPlannedRound *round = plan->rounds; round < plan->rounds + plan->n_rounds;
         round++) {
        MvPlannedTransfer *transfers = plan->transfers + round->first_transfer;
        size_t n = round->end_transfer - round->first_transfer;

        /* The tag is the direction, and MPI keeps the order within it. */
        for (size_t i = 0; i < n; i++) {
            places[i][0][0] = transfers[i].offset;
            places[i][0][1] = round->first_transfer + i;
            MPI_Isend(places[i][0], 2, MPI_UINT64_T, transfers[i].peer, transfers[i].sending,
                      MPI_COMM_WORLD, &requests[2 * i]);
            MPI_Irecv(places[i][1], 2, MPI_UINT64_T, transfers[i].peer, !transfers[i].sending,
                      MPI_COMM_WORLD, &requests[2 * i + 1]);
        }
        MPI_Waitall((int)(2 * n), requests, MPI_STATUSES_IGNORE);
        for (size_t i = 0; i < n; i++) {
            transfers[i].remote_offset = places[i][1][0];
            transfers[i].remote_index = (uint32_t)places[i][1][1];
        }
    }
    free(places);
    free(requests);
}
