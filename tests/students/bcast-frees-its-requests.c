/* unsafe: 2 ranks, root 0: rank 0 freed the request of a send */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;
    MPI_Request request;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    for (int other = 0; other < size; other++) {
        if (other != root) {
            MPI_Isend(buffer, count, type, other, 0, comm, &request);
            MPI_Request_free(&request);
        }
    }
    return MPI_SUCCESS;
}
