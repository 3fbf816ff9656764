/* wrong-result: 3 ranks: rank 1 can leave before rank 2 has entered */
#include <mpi.h>

int my_barrier(MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != 0)
        return MPI_Ssend(NULL, 0, MPI_INT, 0, 0, comm);
    for (int from = 1; from < size; from++) {
        MPI_Probe(from, 0, comm, MPI_STATUS_IGNORE);
        MPI_Recv(NULL, 0, MPI_INT, from, 0, comm, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
