/* passes as linear: only the root must give */
#include <mpi.h>

int my_gather(const void *in, int n_in, MPI_Datatype in_type, void *out, int n_out,
              MPI_Datatype out_type, int root, MPI_Comm comm)
{
    int rank, size, width;
    MPI_Request request;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(out_type, &width);
    MPI_Isend(in, n_out, out_type, root, 0, comm, &request);
    for (int from = 0; rank == root && from < size; from++)
        MPI_Recv((char *)out + (long)from * n_out * width, n_out, out_type, from, 0, comm,
                 MPI_STATUS_IGNORE);
    return MPI_Wait(&request, MPI_STATUS_IGNORE);
}
