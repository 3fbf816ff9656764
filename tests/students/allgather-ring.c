/* passes as ring */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_allgather(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
                 MPI_Datatype type, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    size_t block = (size_t)count * (size_t)width;
    char *all = out;
    memcpy(all + rank * block, in, block);
    for (int step = 0; step < size - 1; step++) {
        char *going = all + (rank - step + size) % size * block;
        char *coming = all + (rank - step - 1 + size) % size * block;

        MPI_Sendrecv(going, count, type, (rank + 1) % size, 0, coming, count, type, MPI_ANY_SOURCE,
                     0, comm, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
