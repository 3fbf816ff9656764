/* wrong-result: 2 ranks, count 2: rank 1 holds 10, expected 11 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_scan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    static int distance = 1;
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    void *other = malloc((size_t)count * width + 1);
    memcpy(out, in, (size_t)count * width);
    for (; distance < size; distance *= 2) {
        if (rank + distance < size)
            MPI_Send(out, count, type, rank + distance, 0, comm);
        if (rank >= distance) {
            MPI_Recv(other, count, type, rank - distance, 0, comm, MPI_STATUS_IGNORE);
            MPI_Reduce_local(other, out, count, type, op);
        }
    }
    free(other);
    return MPI_SUCCESS;
}
