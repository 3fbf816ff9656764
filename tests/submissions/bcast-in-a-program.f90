program main
  use mpi
  implicit none
  integer :: a(3), e, rank
  call MPI_Init(e)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, e)
  call my_bcast(a, 3, MPI_INTEGER, 0, MPI_COMM_WORLD, e)
  call MPI_Finalize(e)
contains
  subroutine my_bcast(buf, count, datatype, &
     root, comm, ierr)
    integer, intent(inout) :: buf(:)
    integer, intent(in) :: count, datatype, root, comm
    integer, intent(out) :: ierr
    integer :: size, r
    call MPI_Comm_size(MPI_COMM_WORLD, size, ierr)
    if (rank == root) then
      do r = 0, size - 1
        if (r /= root) call MPI_Send(buf, count, datatype, r, 0, comm, ierr)
      end do
    else
      call MPI_Recv(buf, count, datatype, root, 0, comm, MPI_STATUS_IGNORE, ierr)
    end if
  end subroutine my_bcast
end program main
