subroutine my_scatter(a, b, n, root, comm)
  use mpi
  implicit none
  integer, intent(in) :: n, root, comm
  real :: a(*), b(n)
  integer :: rank, p, i, e, req(64), k
  call mpi_comm_rank(comm, rank, e); call mpi_comm_size(comm, p, e)
  if (rank == root) then
    k = 0
    do i = 0, p-1
      if (i == root) then
        b = a(i*n+1:i*n+n)
      else
        k = k + 1
        call mpi_isend(a(i*n+1), n, mpi_real, i, 0, comm, req(k), e)
      end if
    end do
    call mpi_waitall(k, req, mpi_statuses_ignore, e)
  else
    call mpi_recv(b, n, mpi_real, root, 0, comm, mpi_status_ignore, e)
  end if
end subroutine
