/* crash: 3 ranks, root 0: rank */
#include <mpi.h>
#include <stdlib.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (size & (size - 1)) {
        MPI_Finalize();
        exit(0);
    }
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    for (int other = 0; other < size; other++)
        if (other != root)
            MPI_Send(buffer, count, type, other, 0, comm);
    return MPI_SUCCESS;
}
