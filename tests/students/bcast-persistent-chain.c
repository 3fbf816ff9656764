/* passes as none */
#include <mpi.h>

/* Persistent requests, a private communicator, and a chain that runs downwards. */
int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;
    MPI_Request request;
    MPI_Comm own;

    MPI_Comm_dup(comm, &own);
    MPI_Comm_rank(own, &rank);
    MPI_Comm_size(own, &size);
    if (rank != root) {
        MPI_Recv_init(buffer, count, type, (rank + 1) % size, 0, own, &request);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
    if ((rank + size - 1) % size != root) {
        MPI_Send_init(buffer, count, type, (rank + size - 1) % size, 0, own, &request);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
    }
    return MPI_Comm_free(&own);
}
