/* passes as linear */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_gatherv(const void *in, int in_count, MPI_Datatype in_type, void *out, const int counts[],
               const int starts[], MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Send(in, in_count, in_type, root, 0, comm);
    MPI_Type_size(type, &width);
    memcpy((char *)out + starts[root] * width, in, (size_t)in_count * (size_t)width);
    for (int other = 0; other < size; other++)
        if (other != root)
            MPI_Recv((char *)out + starts[other] * width, counts[other], type, other, 0, comm,
                     MPI_STATUS_IGNORE);
    return MPI_SUCCESS;
}
