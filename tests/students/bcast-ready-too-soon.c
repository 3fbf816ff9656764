/* unsafe: 2 ranks, root 0: rank 0 made a ready send */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    for (int step = 1; step < size; step++)
        MPI_Rsend(buffer, count, type, (root + step) % size, 0, comm);
    return MPI_SUCCESS;
}
