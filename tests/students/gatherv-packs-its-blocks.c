/* wrong-result: 2 ranks, root 0, count 8, displacements in falling order */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int my_gatherv(const void *in, int in_count, MPI_Datatype in_type, void *out, const int counts[],
               const int starts[], MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    if (rank != root)
        return MPI_Send(in, in_count, type, root, 0, comm);
    char *place = out;
    for (int other = 0; other < size; place += counts[other++] * width) {
        if (other == root)
            memcpy(place, in, (size_t)in_count * (size_t)width);
        else
            MPI_Recv(place, counts[other], type, other, 0, comm, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
