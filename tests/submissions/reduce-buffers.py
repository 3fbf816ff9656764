from mpi4py import MPI


def my_reduce(comm, sendbuf, recvbuf, op=MPI.SUM, root=0):
    mine = (recvbuf if sendbuf is MPI.IN_PLACE else sendbuf).copy()
    if comm.rank != root:
        comm.Send(mine, dest=root)
        return
    total = None
    for other in reversed(range(comm.size)):
        part = mine.copy()
        if other != root:
            comm.Recv(part, source=other)
        if total is None:
            total = part
        else:
            op.Reduce_local(part, total)
    recvbuf[:] = total
