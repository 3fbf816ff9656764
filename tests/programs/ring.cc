// Passes three integers round a ring, then sums the ranks. First an exception passes through MPI.
#include <mpi.h>

#include <iostream>
#include <stdexcept>
#include <vector>

static void throw_error(MPI_Comm *, int *, ...)
{
    throw std::runtime_error("MPI");
}

int main()
{
    int rank = 0;
    int size = 0;
    int total = 0;
    MPI_Errhandler handler;

    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_create_errhandler(throw_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);

    std::vector<int> values(3, rank);
    try {
        MPI_Send(values.data(), 1, MPI_INT, size, 0, MPI_COMM_WORLD);
    } catch (const std::runtime_error &) {
        MPI_Sendrecv_replace(values.data(), 3, MPI_INT, (rank + 1) % size, 0, MPI_ANY_SOURCE, 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Allreduce(values.data(), &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        std::cout << total << '\n';
    MPI_Finalize();
}
