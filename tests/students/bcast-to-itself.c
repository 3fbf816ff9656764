/* unsafe: 1 rank, root 0: A message was never received */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int other = 0; rank == root && other < size; other++)
        MPI_Send(buffer, count, type, other, 0, comm);
    if (rank != root)
        MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    return MPI_SUCCESS;
}
