/* wrong-result: 3 ranks, root 0, the highest rank's message arriving first: rank 0 holds 102 */
#include <mpi.h>
#include <string.h>
#include <unistd.h>

int my_gather(const void *in, int n, MPI_Datatype type, void *out, int count, MPI_Datatype out_type,
              int root, MPI_Comm comm)
{
    int rank, size, width, n_posted = 0;
    MPI_Request requests[64];

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    sleep(rank);
    if (rank != root)
        return MPI_Send(in, n, type, root, 0, comm);
    MPI_Type_size(out_type, &width);
    memcpy((char *)out + root * count * width, in, count * width);
    for (int block = 0; block < size; block++)
        if (block != root)
            MPI_Irecv((char *)out + block * count * width, count, out_type, MPI_ANY_SOURCE, 0, comm,
                      &requests[n_posted++]);
    return MPI_Waitall(n_posted, requests, MPI_STATUSES_IGNORE);
}
