! wrong-result: 3 ranks: rank 0 holds 11, expected 111
subroutine my_allreduce(sendbuf, recvbuf, count, datatype, op, comm, ierror)
    use mpi
    implicit none
    integer :: count, datatype, op, comm, ierror, rank, n_ranks, peer
    integer :: sendbuf(count), recvbuf(count), other(count)

    call MPI_Comm_rank(comm, rank, ierror)
    call MPI_Comm_size(comm, n_ranks, ierror)
    recvbuf = sendbuf
    peer = ieor(rank, 1)
    if (peer < n_ranks) then
        call MPI_Sendrecv(sendbuf, count, datatype, peer, 0, other, count, datatype, peer, 0, comm, MPI_STATUS_IGNORE, ierror) ! here
        recvbuf = recvbuf + other
    end if
end subroutine
