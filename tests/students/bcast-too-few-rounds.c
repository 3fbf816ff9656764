/* wrong-result: 3 ranks, root 0: rank 2 never received the data */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int me = (rank - root + size) % size;
    for (int bit = 1; 2 * bit <= size; bit *= 2) {
        if (me < bit && me + bit < size)
            MPI_Send(buffer, count, type, (me + bit + root) % size, 0, comm);
        else if (me >= bit && me < 2 * bit)
            MPI_Recv(buffer, count, type, (me - bit + root) % size, 0, comm, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
