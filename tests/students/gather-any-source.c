/* passes as linear: mixes the two calls up */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_gather(const void *in, int in_count, MPI_Datatype in_type, void *out, int count,
              MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Send(in, in_count, in_type, root, 0, comm);
    MPI_Type_size(type, &width);
    size_t block = (size_t)count * (size_t)width;
    memcpy((char *)out + root * block, in, block);
    for (int i = 1; i < size; i++) {
        MPI_Status status;

        MPI_Probe(MPI_ANY_SOURCE, 0, comm, &status);
        MPI_Recv((char *)out + status.MPI_SOURCE * block, count, type, status.MPI_SOURCE, 0, comm,
                 &status);
    }
    return MPI_SUCCESS;
}
