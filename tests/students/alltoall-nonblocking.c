/* passes as linear */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_alltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
                MPI_Datatype type, MPI_Comm comm)
{
    int size, width;
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);

    size_t block = (size_t)count * (size_t)width;
    MPI_Request *requests = malloc(2 * (size_t)size * sizeof(MPI_Request));
    for (int other = 0; other < size; other++) {
        MPI_Isend((const char *)in + other * block, count, type, other, 0, comm, requests + other);
        MPI_Irecv((char *)out + other * block, count, type, other, 0, comm,
                  requests + size + other);
    }
    MPI_Waitall(2 * size, requests, MPI_STATUSES_IGNORE);
    free(requests);
    return MPI_SUCCESS;
}
