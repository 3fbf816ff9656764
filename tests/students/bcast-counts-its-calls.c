/* passes as linear */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    static int n_calls;
    int tag = n_calls++ % 1000;
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, tag, comm, MPI_STATUS_IGNORE);
    for (int other = 0; other < size; other++)
        if (other != root)
            MPI_Send(buffer, count, type, other, tag, comm);
    return MPI_SUCCESS;
}
