/* passes as none */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_reduce_scatter(const void *in, void *out, const int counts[], MPI_Datatype type, MPI_Op op,
                      MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    size_t block = (size_t)counts[0] * (size_t)width;
    char *all = malloc(block * (size_t)size + 1);
    for (int step = 0; step < size; step++) {
        int to = (rank + step) % size;
        int from = (rank - step + size) % size;

        MPI_Sendrecv((const char *)in + to * block, counts[0], type, to, 0, all + from * block,
                     counts[0], type, from, 0, comm, MPI_STATUS_IGNORE);
    }
    memcpy(out, all + (size - 1) * block, block);
    for (int from = size - 2; from >= 0; from--)
        MPI_Reduce_local(all + from * block, out, counts[0], type, op);
    free(all);
    return MPI_SUCCESS;
}
