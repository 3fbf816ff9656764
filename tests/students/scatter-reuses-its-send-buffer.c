/* unsafe: 3 ranks, root 0, count 12: rank 0 changed the buffer of a send before it waited */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_scatter(const void *in, int n, MPI_Datatype type, void *out, int count,
               MPI_Datatype out_type, int root, MPI_Comm comm)
{
    int rank, size, width, n_sent = 0;
    MPI_Request requests[64];

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Recv(out, count, out_type, root, 0, comm, MPI_STATUS_IGNORE);
    MPI_Type_size(type, &width);
    char *block = malloc(n * width + 1);
    memcpy(out, (char *)in + root * n * width, n * width);
    for (int to = 0; to < size; to++) {
        if (to != root) {
            memcpy(block, (char *)in + to * n * width, n * width);
            MPI_Isend(block, n, type, to, 0, comm, &requests[n_sent++]);
        }
    }
    MPI_Waitall(n_sent, requests, MPI_STATUSES_IGNORE); /* here */
    free(block);
    return MPI_SUCCESS;
}
