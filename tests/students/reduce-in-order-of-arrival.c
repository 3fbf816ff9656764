/* wrong-result: 3 ranks, root 0, concat, the highest rank's message arriving first */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
              MPI_Comm comm)
{
    int rank, size, width, from;
    MPI_Request requests[64];

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    size_t bytes = (size_t)count * width;
    if (rank != 0) {
        MPI_Send(in, count, type, 0, 0, comm);
        return rank == root ? MPI_Recv(out, count, type, 0, 1, comm, MPI_STATUS_IGNORE) : 0;
    }
    char *all = malloc(size * bytes + 1), *total = memcpy(all, in, bytes);
    for (int i = 1; i < size; i++)
        MPI_Irecv(all + i * bytes, count, type, i, 0, comm, &requests[i - 1]); /* here */
    for (int i = 1; i < size; i++) {
        MPI_Waitany(size - 1, requests, &from, MPI_STATUS_IGNORE);
        MPI_Reduce_local(total, all + (from + 1) * bytes, count, type, op);
        total = all + (from + 1) * bytes;
    }
    if (root == 0)
        memcpy(out, total, bytes);
    else
        MPI_Send(total, count, type, root, 1, comm);
    free(all);
    return MPI_SUCCESS;
}
