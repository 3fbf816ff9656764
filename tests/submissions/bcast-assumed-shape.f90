program test
    use mpi_f08
    interface
        subroutine my_bcast(buffer, count, datatype, root, comm)
            use mpi_f08
            character :: buffer(:)
            type(MPI_Datatype) :: datatype
            type(MPI_Comm) :: comm
            integer :: count, root
        end subroutine
    end interface
    call my_bcast(["a"], 1, MPI_CHARACTER, 0, MPI_COMM_WORLD)
end program

subroutine my_bcast(buffer, count, datatype, root, comm)
    use mpi_f08
    character, contiguous :: buffer(:)
    type(MPI_Datatype) :: datatype
    type(MPI_Comm) :: comm
    integer :: count, root, rank, n_ranks, other

    call MPI_Comm_rank(comm, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, n_ranks)
    if (rank /= root) call MPI_Recv(buffer, count, datatype, root, 0, comm, MPI_STATUS_IGNORE)
    do other = 0, n_ranks - 1
        if (rank == root .and. other /= root) call MPI_Send(buffer, count, datatype, other, 0, comm)
    end do
end subroutine
