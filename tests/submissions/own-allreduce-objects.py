def my_allreduce(sendobj, op, comm):
    if comm.rank > 0:
        sendobj = op(comm.recv(source=comm.rank - 1), sendobj)
    if comm.rank < comm.size - 1:
        comm.send(sendobj, dest=comm.rank + 1)
        return comm.recv(source=comm.size - 1, tag=1)
    for r in range(comm.size - 1):
        comm.send(sendobj, dest=r, tag=1)
    return sendobj
