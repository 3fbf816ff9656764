/* wrong-result: 1 rank, min: rank 0 holds 0, expected 1 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    void *theirs = calloc((size_t)count + 1, (size_t)width);
    memset(out, 0, (size_t)count * (size_t)width);
    for (int k = 0; k < size; k++) {
        MPI_Sendrecv(in, count, type, (rank + k) % size, 0, theirs, count, type,
                     (rank - k + size) % size, 0, comm, MPI_STATUS_IGNORE);
        MPI_Reduce_local(theirs, out, count, type, op);
    }
    free(theirs);
    return MPI_SUCCESS;
}
