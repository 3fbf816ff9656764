/* wrong-result: 3 ranks: rank 1 holds 11, expected 111 */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    size_t bytes = (size_t)count * (size_t)width;
    char *theirs = malloc(bytes + 1);
    memcpy(out, in, bytes);
    for (int bit = 1; bit < size; bit *= 2) {
        if ((rank ^ bit) >= size)
            continue;
        MPI_Sendrecv(out, count, type, rank ^ bit, 0, theirs, count, type, rank ^ bit, 0, comm,
                     MPI_STATUS_IGNORE);
        if (rank & bit) {
            MPI_Reduce_local(theirs, out, count, type, op);
        } else {
            MPI_Reduce_local(out, theirs, count, type, op);
            memcpy(out, theirs, bytes);
        }
    }
    free(theirs);
    return MPI_SUCCESS;
}
