#include <mpi.h>

static int me, n_ranks;
MPI_Comm world = MPI_COMM_WORLD;

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    if (me != root)
        return MPI_Recv(buffer, count, type, root, 0, world, MPI_STATUS_IGNORE);
    for (int other = 0; other < n_ranks; other++)
        if (other != root)
            MPI_Send(buffer, count, type, other, 0, world);
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &me);
    MPI_Comm_size(world, &n_ranks);
    MPI_Finalize();
}
