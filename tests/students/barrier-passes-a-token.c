/* passes as double-ring */
#include <mpi.h>

int my_barrier(MPI_Comm comm)
{
    int rank, size, token = 0;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int lap = 0; lap < 2 && size > 1; lap++) {
        if (rank == 0)
            MPI_Send(&token, 1, MPI_INT, 1, lap, comm);
        MPI_Recv(&token, 1, MPI_INT, (rank + size - 1) % size, lap, comm, MPI_STATUS_IGNORE);
        if (rank != 0)
            MPI_Send(&token, 1, MPI_INT, (rank + 1) % size, lap, comm);
    }
    return MPI_SUCCESS;
}
