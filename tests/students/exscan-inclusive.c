/* wrong-result: 2 ranks: rank 1 holds 11, expected 1 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_exscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    size_t bytes = (size_t)count * (size_t)width;
    char *before = malloc(bytes + 1);
    char *through = memcpy(malloc(bytes + 1), in, bytes);
    if (rank > 0) {
        MPI_Recv(before, count, type, rank - 1, 0, comm, MPI_STATUS_IGNORE);
        MPI_Reduce_local(before, through, count, type, op);
    }
    if (rank + 1 < size)
        MPI_Send(through, count, type, rank + 1, 0, comm);
    memcpy(out, through, bytes);
    free(before);
    free(through);
    return MPI_SUCCESS;
}
