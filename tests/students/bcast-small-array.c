/* memory: 2 ranks, root 0, count 4099: rank 0 wrote outside its variable “copy” */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size, width;
    char copy[8192];

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    if (rank != root)
        return MPI_Recv(buffer, count, type, root, 0, comm, MPI_STATUS_IGNORE);
    for (int i = 0; size > 1 && i < count * width; i++)
        copy[i] = ((char *)buffer)[i]; /* here */
    for (int to = 0; to < size; to++)
        if (to != root)
            MPI_Send(copy, count, type, to, 0, comm);
    return MPI_SUCCESS;
}
