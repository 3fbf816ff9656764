! Passes three integers round a ring, then sums the ranks. With -DF08 it uses the newer bindings.
program ring
#ifdef F08
  use mpi_f08
  implicit none
  type(MPI_Request) :: request
#else
  implicit none
  include 'mpif.h'
  integer :: request
#endif
  integer :: rank, size, total, error, out(3), in(3)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, size, error)
  out = rank
  call MPI_Irecv(in, 3, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, request, error)
  call MPI_Send(out, 3, MPI_INTEGER, mod(rank + 1, size), 0, MPI_COMM_WORLD, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(in(1), total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print '(I0)', total
  call MPI_Finalize(error)
end program
