/* wrong-result: 2 ranks, root 1: rank 0 never received the data */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int me = rank;
    for (int bit = 1; bit < size; bit *= 2) {
        if (me < bit && me + bit < size)
            MPI_Send(buffer, count, type, (me + bit), 0, comm);
        else if (me >= bit && me < 2 * bit)
            MPI_Recv(buffer, count, type, (me - bit), 0, comm, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
