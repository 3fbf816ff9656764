#include <mpi.h>
#include <vector>
extern "C" int my_bcast(int *data, int n, MPI_Datatype t, int root, MPI_Comm c) { std::vector<int> v; return v.at(3); }
