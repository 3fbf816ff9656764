#include <mpi.h>
template <typename T>
void my_bcast(T *data, int n, int root) {
  int rank,size; MPI_Comm_rank(MPI_COMM_WORLD,&rank); MPI_Comm_size(MPI_COMM_WORLD,&size);
  if (rank!=root) MPI_Recv(data,n*sizeof(T),MPI_BYTE,root,0,MPI_COMM_WORLD,MPI_STATUS_IGNORE);
  else for(int r=0;r<size;r++) if(r!=root) MPI_Send(data,n*sizeof(T),MPI_BYTE,r,0,MPI_COMM_WORLD);
}
