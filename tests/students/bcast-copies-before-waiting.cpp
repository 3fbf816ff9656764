/* unsafe: 2 ranks, root 0, count 8: rank 1 used the buffer of a receive before it waited */
#include <algorithm>
#include <mpi.h>
#include <vector>

int my_bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    int rank, size, width;

    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Type_size(type, &width);
    for (int to = 0; rank == root && to < size; to++)
        if (to != root)
            MPI_Send(buffer, count, type, to, 0, comm);
    if (rank != root) {
        std::vector<char> data(count * width);
        MPI_Request request;

        MPI_Irecv(data.data(), count, type, root, 0, comm, &request);
        std::copy(data.begin(), data.end(), static_cast<char *>(buffer)); // here
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return MPI_SUCCESS;
}
