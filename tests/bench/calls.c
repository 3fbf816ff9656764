/* calls N: makes N allreduces of one double, and fails if a sum is wrong. */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int size = 0;
    int n_wrong = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--) {
        double one = 1;
        double sum = 0;

        MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        n_wrong += sum != size;
    }
    MPI_Finalize();
    return n_wrong > 0;
}
