/* One-sided MPI: MPI_Put or MPI_Get on a window over the arena.
 *
 * Each round is one post-start-complete-wait epoch among just that round's peers. A rank exposes
 * its window only while it touches none of it with stores, which the standard's separate memory
 * model requires, and MPI_Win_start holds a fast rank back until its target has posted. */
#include <stdlib.h>

#include "i18n.h"
#include "protocol.h"
#include "transport.h"
#include "watchdog.h"

typedef struct {
    MPI_Group initiators; /* who reaches into this rank */
    MPI_Group targets;    /* whom this rank reaches into */
} Epoch;

typedef struct {
    MvPlan *plan;
    MvVia via;
    MPI_Win window;
    MPI_Datatype element;
    Epoch *epochs; /* by round */
} Rma;

static int compare_ranks(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static MPI_Group group_peers(const Rma *rma, const MvPlannedRound *round, bool initiating)
{
    int *peers = mv_allocate(rma->plan->widest_round, sizeof *peers);
    MPI_Group group = MPI_GROUP_NULL;
    size_t n = 0;
    int n_distinct = 0;

    for (uint32_t i = round->first_transfer; i < round->end_transfer; i++)
        if (mv_is_initiator(&rma->plan->transfers[i], rma->via) == initiating)
            peers[n++] = rma->plan->transfers[i].peer;
    qsort(peers, n, sizeof *peers, compare_ranks);
    for (size_t i = 0; i < n; i++)
        if (n_distinct == 0 || peers[i] != peers[n_distinct - 1])
            peers[n_distinct++] = peers[i];
    if (n_distinct > 0) {
        MPI_Group world;

        MPI_Comm_group(MPI_COMM_WORLD, &world);
        MPI_Group_incl(world, n_distinct, peers, &group);
        MPI_Group_free(&world);
    }
    free(peers);
    return group;
}

static void allocate_window(Rma *rma)
{
    /* Open MPI lays a host's windows end to end; whole lines keep each one aligned. */
    MPI_Aint size = (MPI_Aint)(rma->plan->arena_size + 63) / 64 * 64;
    char reason[MPI_MAX_ERROR_STRING];
    int length = 0;

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int failure = MPI_Win_allocate(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &rma->plan->memory.base,
                                   &rma->window);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    if (failure == MPI_SUCCESS)
        return;
    MPI_Error_string(failure, reason, &length);
    mv_say(MV_SAY_NO_WINDOW);
    mv_die(_("MPI cannot make a one-sided window here (%s); over TCP, Open MPI 4 needs "
             "OMPI_MCA_osc=sm,pt2pt, or choose --transport mpi."),
           reason);
}

static void *open_rma(MvPlan *plan, const MvJob *job, MvVia via)
{
    Rma *rma = mv_allocate(1, sizeof *rma);

    *rma = (Rma){
        .plan = plan,
        .via = via,
        .element = mv_element_datatype(plan->memory.element_size),
        .epochs = mv_allocate(plan->n_rounds, sizeof(Epoch)),
    };
    allocate_window(rma);
    mv_plan_meet_peers(plan);
    for (uint32_t i = 0; i < plan->n_rounds; i++)
        rma->epochs[i] = (Epoch){group_peers(rma, &plan->rounds[i], false),
                                 group_peers(rma, &plan->rounds[i], true)};
    return rma;
}

static void expose(void *state, const MvPlannedRound *round)
{
    const Rma *rma = state;
    const Epoch *epoch = &rma->epochs[round - rma->plan->rounds];

    if (epoch->initiators != MPI_GROUP_NULL)
        MPI_Win_post(epoch->initiators, rma->via == MV_VIA_READ ? MPI_MODE_NOPUT : 0, rma->window);
}

static void reach_into_peer(const Rma *rma, const MvPlannedTransfer *transfer)
{
    char *bytes = rma->plan->memory.base + transfer->offset;
    MPI_Aint there = (MPI_Aint)transfer->remote_offset;
    int count = (int)transfer->range.count;

    if (transfer->sending)
        MPI_Put(bytes, count, rma->element, transfer->peer, there, count, rma->element,
                rma->window);
    else
        MPI_Get(bytes, count, rma->element, transfer->peer, there, count, rma->element,
                rma->window);
}

static void wait_for_round(void *state, const MvPlannedRound *round, MvOnDone on_done,
                           void *executor)
{
    const Rma *rma = state;
    const Epoch *epoch = &rma->epochs[round - rma->plan->rounds];

    if (epoch->targets != MPI_GROUP_NULL) {
        MPI_Win_start(epoch->targets, 0, rma->window);
        for (uint32_t i = round->first_transfer; i < round->end_transfer; i++)
            if (mv_is_initiator(&rma->plan->transfers[i], rma->via))
                reach_into_peer(rma, &rma->plan->transfers[i]);
        MPI_Win_complete(rma->window);
    }
    if (epoch->initiators != MPI_GROUP_NULL)
        MPI_Win_wait(rma->window);

    /* Only now, since unpacking a staged range stores into the window. */
    for (uint32_t i = round->first_transfer; i < round->end_transfer; i++)
        on_done(executor, i);
}

static void close_rma(void *state)
{
    Rma *rma = state;

    for (Epoch *epoch = rma->epochs; epoch < rma->epochs + rma->plan->n_rounds; epoch++) {
        if (epoch->initiators != MPI_GROUP_NULL)
            MPI_Group_free(&epoch->initiators);
        if (epoch->targets != MPI_GROUP_NULL)
            MPI_Group_free(&epoch->targets);
    }
    MPI_Win_free(&rma->window);
    MPI_Type_free(&rma->element);
    free(rma->epochs);
    free(rma);
}

const MvTransport mv_transport_rma = {"rma", true, open_rma, expose, wait_for_round, close_rma};
