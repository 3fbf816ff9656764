/* passes as ring */
#include <mpi.h>

int my_allgather(const void *in, int n, MPI_Datatype type, void *out, int count,
                 MPI_Datatype out_type, MPI_Comm comm)
{
    int rank, size, done = 0;
    MPI_Aint start, extent;
    MPI_Request requests[2];

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_get_extent(out_type, &start, &extent);
    char *all = out;
    if (in != MPI_IN_PLACE)
        MPI_Sendrecv(in, n, type, rank, 1, all + rank * count * extent, count, out_type, rank, 1,
                     comm, MPI_STATUS_IGNORE);
    for (int step = 0; step < size - 1; step++) {
        int give = (rank - step + size) % size, take = (give + size - 1) % size;

        MPI_Irecv(all + take * count * extent, count, out_type, (rank + size - 1) % size, 0, comm,
                  &requests[0]);
        MPI_Isend(all + give * count * extent, count, out_type, (rank + 1) % size, 0, comm,
                  &requests[1]);
        do
            MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
        while (!done);
    }
    return MPI_SUCCESS;
}
