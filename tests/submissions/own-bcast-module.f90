module tools
  use mpi
  implicit none
  integer :: myrank, nprocs
contains
  subroutine tree_broadcast(x, n)
    integer :: n, i, ierr
    real(kind=8), dimension(n) :: x
    if (myrank /= 0) call mpi_recv(x, n, mpi_real8, 0, 0, mpi_comm_world, mpi_status_ignore, ierr)
    do i = 1, merge(nprocs - 1, 0, myrank == 0)
      call mpi_send(x, n, mpi_real8, i, 0, mpi_comm_world, ierr)
    end do
  end subroutine
end module
program m
  use tools
  integer :: e
  call mpi_init(e)
  call mpi_comm_rank(mpi_comm_world, myrank, e)
  call mpi_comm_size(mpi_comm_world, nprocs, e)
end program
