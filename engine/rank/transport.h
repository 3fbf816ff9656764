/* A way to move the bytes of a plan. It knows no algorithm, and ends the job if it fails. */
#pragma once

#include "format.h"
#include "job.h"
#include "plan.h"

/* Called when a transfer's bytes have arrived, or may be overwritten. */
typedef void (*MvOnDone)(void *executor, uint32_t transfer);

typedef struct {
    const char *name;
    bool one_sided;

    /* All ranks call it. It allocates the plan's arena, and returns the state for the others. */
    void *(*open)(MvPlan *plan, const MvJob *job, MvVia via);
    /* Starts a round's transfers, without waiting for any peer. */
    void (*post)(void *state, const MvPlannedRound *round);
    void (*wait)(void *state, const MvPlannedRound *round, MvOnDone on_done, void *executor);
    void (*close)(void *state);
} MvTransport;

extern const MvTransport mv_transport_mpi;
extern const MvTransport mv_transport_rma;
extern const MvTransport mv_transport_verbs;

/* Of a one-sided transfer's two sides, the one that issues the write or the read. */
static inline bool mv_is_initiator(const MvPlannedTransfer *transfer, MvVia via)
{
    return transfer->sending == (via == MV_VIA_WRITE);
}

/* Counting in elements lets a message pass 2 GiB. */
static inline MPI_Datatype mv_element_datatype(size_t size)
{
    MPI_Datatype type;

    MPI_Type_contiguous((int)size, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}
