/* mismatch: 2 ranks, root 0: A send and its receive have different datatypes */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE); /* here */
    for (int to = 0; to < size; to++)
        if (to != root)
            MPI_Send(buffer, count * width, MPI_BYTE, to, 0, comm);
    return MPI_SUCCESS;
}
