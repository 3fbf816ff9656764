/* Point-to-point MPI. One tag is enough, since messages between two ranks keep their order. */
#include <stdlib.h>

#include "transport.h"

typedef struct {
    MvPlan *plan;
    MPI_Datatype element;
    MPI_Request *requests;
    int *completed;
} Mpi;

static void *open_mpi(MvPlan *plan, const MvJob *job, MvVia via)
{
    Mpi *mpi = mv_allocate(1, sizeof *mpi);

    *mpi = (Mpi){
        .plan = plan,
        .element = mv_element_datatype(plan->memory.element_size),
        .requests = mv_allocate(plan->widest_round, sizeof(MPI_Request)),
        .completed = mv_allocate(plan->widest_round, sizeof(int)),
    };
    plan->memory.base = mv_allocate(plan->arena_size, 1);
    return mpi;
}

static void post_round(void *state, const MvPlannedRound *round)
{
    const Mpi *mpi = state;

    for (uint32_t i = round->first_transfer; i < round->end_transfer; i++) {
        const MvPlannedTransfer *transfer = &mpi->plan->transfers[i];
        char *bytes = mpi->plan->memory.base + transfer->offset;
        MPI_Request *request = &mpi->requests[i - round->first_transfer];
        int count = (int)transfer->range.count;

        if (transfer->sending)
            MPI_Isend(bytes, count, mpi->element, transfer->peer, 0, MPI_COMM_WORLD, request);
        else
            MPI_Irecv(bytes, count, mpi->element, transfer->peer, 0, MPI_COMM_WORLD, request);
    }
}

static void wait_for_round(void *state, const MvPlannedRound *round, MvOnDone on_done,
                           void *executor)
{
    const Mpi *mpi = state;
    int n = (int)(round->end_transfer - round->first_transfer);

    for (int left = n, n_completed = 0; left > 0; left -= n_completed) {
        MPI_Waitsome(n, mpi->requests, &n_completed, mpi->completed, MPI_STATUSES_IGNORE);
        for (int i = 0; i < n_completed; i++)
            on_done(executor, round->first_transfer + (uint32_t)mpi->completed[i]);
    }
}

static void close_mpi(void *state)
{
    Mpi *mpi = state;

    MPI_Type_free(&mpi->element);
    free(mpi->plan->memory.base);
    free(mpi->requests);
    free(mpi->completed);
    free(mpi);
}

const MvTransport mv_transport_mpi = {"mpi",      false,          open_mpi,
                                      post_round, wait_for_round, close_mpi};
