/* uses-collective: 1 rank: it calls the library's MPI_Reduce */
#include <mpi.h>

int my_allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    MPI_Reduce(in, out, count, type, op, 0, comm);
    MPI_Bcast(out, count, type, 0, comm);
    return MPI_SUCCESS;
}
