/* wrong-result: 3 ranks: rank 0 can leave before rank 1 has entered */
#include <mpi.h>
#include <stddef.h>

int my_barrier(MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int step = 1; 2 * step <= size; step *= 2)
        MPI_Sendrecv(NULL, 0, MPI_INT, (rank + step) % size, 0, NULL, 0, MPI_INT,
                     (rank - step + size) % size, 0, comm, MPI_STATUS_IGNORE);
    return MPI_SUCCESS;
}
