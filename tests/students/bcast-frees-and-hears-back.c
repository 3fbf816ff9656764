/* passes as linear */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;
    MPI_Request request;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root) {
        MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
        MPI_Isend(0, 0, MPI_BYTE, root, 1, comm, &request);
        return MPI_Request_free(&request);
    }
    for (int step = 1; step < size; step++) {
        MPI_Isend(buffer, count, type, (root + step) % size, 0, comm, &request);
        MPI_Request_free(&request);
        MPI_Recv(0, 0, MPI_BYTE, (root + step) % size, 1, comm, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
