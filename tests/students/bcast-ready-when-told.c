/* passes as linear */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;
    MPI_Request request;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root) {
        MPI_Irecv(buffer, count, type, root, 0, comm, &request);
        MPI_Send(0, 0, MPI_BYTE, root, 1, comm);
        return MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    for (int step = 1; step < size; step++) {
        MPI_Recv(0, 0, MPI_BYTE, (root + step) % size, 1, comm, MPI_STATUS_IGNORE);
        MPI_Rsend(buffer, count, type, (root + step) % size, 0, comm);
    }
    return MPI_SUCCESS;
}
