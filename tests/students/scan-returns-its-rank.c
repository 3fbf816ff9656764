/* error-code: 2 ranks: rank 1 returned the error code 1 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
int my_scan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) /* here */
// clang-format on
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    char *before = malloc(count * width + 1);
    memcpy(out, in, count * width);
    if (rank > 0) {
        MPI_Recv(before, count, type, rank - 1, 0, comm, MPI_STATUS_IGNORE);
        MPI_Reduce_local(before, out, count, type, op);
    }
    if (rank + 1 < size)
        MPI_Send(out, count, type, rank + 1, 0, comm);
    free(before);
    return rank;
}
