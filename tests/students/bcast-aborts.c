/* crash: 3 ranks, root 0: rank 0 called MPI_Abort */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank == 0 && (size & (size - 1)) != 0)
        MPI_Abort(comm, 1);
    for (int other = 0; rank == root && other < size; other++)
        if (other != root)
            MPI_Send(buffer, count, type, other, 0, comm);
    if (rank != root)
        MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    return MPI_SUCCESS;
}
