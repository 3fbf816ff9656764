#include "engine/record/bad-arguments.h"

#include <stdio.h>

/* The places of a call's peers, up to the first -1. A tag follows each. */
static const int *peers_of(MvFunction function)
{
    static const int none[] = {-1}, transfer[] = {3, -1}, probe[] = {0, -1};
    static const int exchange[] = {3, 8, -1}, replace[] = {3, 5, -1};

    switch (mv_functions[function].model) {
    case MV_MPI_Send:
    case MV_MPI_Recv:
        return transfer;
    case MV_MPI_Sendrecv:
        return exchange;
    case MV_MPI_Sendrecv_replace:
        return replace;
    case MV_MPI_Probe:
    case MV_MPI_Iprobe:
    case MV_MPI_Mprobe:
    case MV_MPI_Improbe:
        return probe;
    default:
        return none;
    }
}

void mv_describe_bad_argument(const MvIntercepted *call, int n_peers, int code, char *text,
                              size_t size)
{
    const MvFunctionInfo *model = &mv_functions[mv_functions[call->symbol->function].model];

    if (code == MPI_ERR_ROOT && model->role == MV_COLLECTS && model->n_arguments > 2)
        snprintf(text, size, " The root was %d, and the communicator has ranks 0 to %d.",
                 mv_int(call, model->n_arguments - 2), n_peers - 1);
    for (const int *at = peers_of(call->symbol->function); *at >= 0; at++) {
        int peer = mv_int(call, *at);
        int tag = mv_int(call, *at + 1);
        bool receives = at[1] < 0 && model->role != MV_SENDS;

        if (code == MPI_ERR_RANK && (peer < 0 || peer >= n_peers) && peer != MPI_PROC_NULL &&
            !(receives && peer == MPI_ANY_SOURCE))
            snprintf(text, size, " The %s was %d, and the communicator has ranks 0 to %d.",
                     receives ? "source" : "destination", peer, n_peers - 1);
        if (code == MPI_ERR_TAG && tag < 0 && !(receives && tag == MPI_ANY_TAG))
            snprintf(text, size, " The tag was %d.", tag);
    }
}
