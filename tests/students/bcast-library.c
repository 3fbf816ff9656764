/* uses-collective: 1 rank, root 0: it calls the library's MPI_Bcast */
#include <mpi.h>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    MPI_Bcast(buffer, count, type, root, comm);
    return MPI_SUCCESS;
}
