/* passes as linear */
#include <mpi.h>

int my_alltoall(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
                MPI_Datatype out_type, MPI_Comm comm)
{
    int size, width;
    MPI_Request requests[64];

    MPI_Comm_size(comm, &size);
    MPI_Type_size(out_type, &width);
    size_t block = (size_t)out_count * width;
    for (int to = 0; to < size; to++)
        MPI_Isend((const char *)in + to * block, in_count, in_type, to, 0, comm, &requests[to]);
    for (int from = 0; from < size; from++)
        MPI_Recv((char *)out + from * block, out_count, out_type, from, 0, comm, MPI_STATUS_IGNORE);
    return MPI_Waitall(size, requests, MPI_STATUSES_IGNORE);
}
