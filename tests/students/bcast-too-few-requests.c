/* memory: 4 ranks, root 0: rank 0 wrote outside its variable “requests” */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size, n = 0;
    MPI_Request requests[2];

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    for (int to = 0; to < size; to++)
        if (to != root)
            MPI_Isend(buffer, count, type, to, 0, comm, &requests[n++]); /* here */
    return MPI_Waitall(n, requests, MPI_STATUSES_IGNORE);
}
