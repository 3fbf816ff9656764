/* wrong-result: 2 ranks, root 1: rank 1 holds 101, expected 201 */
#include <mpi.h>
#include <string.h>

int my_scatter(const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
               MPI_Datatype out_type, int root, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (rank != root)
        return MPI_Recv(out, out_count, out_type, root, 0, comm, MPI_STATUS_IGNORE);
    MPI_Type_size(in_type, &width);
    for (int to = 0; to < size; to++)
        if (to != root)
            MPI_Send((const char *)in + to * in_count * width, in_count, in_type, to, 0, comm);
    if (out != MPI_IN_PLACE)
        memcpy(out, in, (size_t)in_count * width);
    return MPI_SUCCESS;
}
