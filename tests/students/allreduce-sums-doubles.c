/* wrong-result: 1 rank, MPI_INT: rank 0 read past the end of its send buffer */
#include <mpi.h>
#include <stdlib.h>

int my_allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    int rank, size;
    double *sum = out, *passed = malloc(count * sizeof *passed + 1);

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int i = 0; i < count; i++)
        sum[i] = passed[i] = ((const double *)in)[i]; /* here */
    for (int step = 1; step < size; step++) {
        MPI_Sendrecv_replace(passed, count, MPI_DOUBLE, (rank + 1) % size, 0,
                             (rank + size - 1) % size, 0, comm, MPI_STATUS_IGNORE);
        for (int i = 0; i < count; i++)
            sum[i] += passed[i];
    }
    free(passed);
    return MPI_SUCCESS;
}
