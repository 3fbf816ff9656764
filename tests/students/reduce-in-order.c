/* passes as hypercube */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_reduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
              MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    size_t bytes = (size_t)count * (size_t)width;
    char *mine = memcpy(malloc(bytes + 1), in, bytes);
    char *theirs = malloc(bytes + 1);
    for (int bit = 1; bit < size && rank % bit == 0; bit *= 2) {
        if (rank & bit) {
            MPI_Send(mine, count, type, rank - bit, 0, comm);
        } else if (rank + bit < size) {
            MPI_Recv(theirs, count, type, rank + bit, 0, comm, MPI_STATUS_IGNORE);
            MPI_Reduce_local(mine, theirs, count, type, op);
            memcpy(mine, theirs, bytes);
        }
    }
    if (rank == 0 && root == 0)
        memcpy(out, mine, bytes);
    else if (rank == 0)
        MPI_Send(mine, count, type, root, 1, comm);
    else if (rank == root)
        MPI_Recv(out, count, type, 0, 1, comm, MPI_STATUS_IGNORE);
    free(mine);
    free(theirs);
    return MPI_SUCCESS;
}
