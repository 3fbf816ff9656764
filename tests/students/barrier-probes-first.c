/* passes as linear */
#include <mpi.h>

int my_barrier(MPI_Comm comm)
{
    int rank, size;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank > 0)
        return MPI_Sendrecv(0, 0, MPI_BYTE, 0, 0, 0, 0, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
    for (int other = 1; other < size; other++)
        MPI_Probe(other, 0, comm, MPI_STATUS_IGNORE);
    for (int other = 1; other < size; other++) {
        MPI_Recv(0, 0, MPI_BYTE, other, 0, comm, MPI_STATUS_IGNORE);
        MPI_Send(0, 0, MPI_BYTE, other, 0, comm);
    }
    return MPI_SUCCESS;
}
