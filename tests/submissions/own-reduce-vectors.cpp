#include <mpi.h>
#include <vector>
#include <iostream>
using namespace std;
namespace hw {
vector<double> tree_reduce(const vector<double>& local, int root, MPI_Comm comm = MPI_COMM_WORLD) {
  int rank,size; MPI_Comm_rank(comm,&rank); MPI_Comm_size(comm,&size);
  vector<double> acc(local), t(local.size());
  if (rank!=root) { MPI_Send(acc.data(),acc.size(),MPI_DOUBLE,root,0,comm); return {}; }
  for(int r=0;r<size;r++) if(r!=root){ MPI_Recv(t.data(),t.size(),MPI_DOUBLE,r,0,comm,MPI_STATUS_IGNORE); for(size_t i=0;i<t.size();i++)acc[i]+=t[i]; }
  return acc;
}
}
