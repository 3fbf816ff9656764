/* wrong-result: 2 ranks, root 0, MPI_DOUBLE */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int me = (rank - root + size) % size;
    for (int bit = 1; bit < size; bit *= 2) {
        if (me < bit && me + bit < size)
            MPI_Send(buffer, count, MPI_INT, (me + bit + root) % size, 0, comm);
        else if (me >= bit && me < 2 * bit)
            MPI_Recv(buffer, count, MPI_INT, (me - bit + root) % size, 0, comm, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
