/* unsafe: 2 ranks: Rank 0 gave one buffer to two operations at once */
#include <mpi.h>
#include <string.h>

/* The second message brings back what the first one sends, so the values stay right. */
int my_allgather(const void *in, int n, MPI_Datatype type, void *out, int count,
                 MPI_Datatype out_type, MPI_Comm comm)
{
    int rank, size, width;
    MPI_Request request;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    char *own = memcpy((char *)out + rank * n * width, in, n * width);
    if (rank != size - 1) {
        MPI_Isend(own, n, type, size - 1, 0, comm, &request);
        MPI_Recv(out, size * n, type, size - 1, 0, comm, MPI_STATUS_IGNORE); /* here */
        return MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    for (int from = 0; from < rank; from++)
        MPI_Recv((char *)out + from * n * width, n, type, from, 0, comm, MPI_STATUS_IGNORE);
    for (int to = 0; to < rank; to++)
        MPI_Send(out, size * n, type, to, 0, comm);
    return MPI_SUCCESS;
}
