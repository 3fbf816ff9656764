function global_sum(x, myid, nprocs) result(s)
  use mpi
  implicit none
  double precision :: x, s, t
  integer :: myid, nprocs, i, ierr
  s = x
  if (myid /= 0) then
    call mpi_send(x, 1, mpi_double_precision, 0, 0, mpi_comm_world, ierr)
  else
    do i = 1, nprocs-1
      call mpi_recv(t, 1, mpi_double_precision, i, 0, mpi_comm_world, mpi_status_ignore, ierr)
      s = s + t
    end do
  end if
end function
program p
  print *, 1
end
