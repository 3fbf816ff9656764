/* unsafe: 2 ranks, root 0: Rank 0 never completed the request of MPI_Isend */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    MPI_Request request;
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    for (int other = 0; other < size; other++)
        if (other != root)
            MPI_Isend(buffer, count, type, other, 0, comm, &request);
    return MPI_SUCCESS;
}
