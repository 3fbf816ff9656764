/* passes as none */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int place = (rank + size - root) % size;
    if (place != 0)
        MPI_Recv(buffer, count, type, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    for (int i = 1; i <= 4 && 4 * place + i < size; i++)
        MPI_Ssend(buffer, count, type, (4 * place + i + root) % size, 0, comm);
    return MPI_SUCCESS;
}
