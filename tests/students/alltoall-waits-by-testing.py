# unsafe: 2 ranks, count 4099: Unsafe: this works only because small sends are buffered
import numpy as np


def my_alltoall(sendbuf, recvbuf, comm):
    size = comm.Get_size()
    given, taken = np.array_split(sendbuf, size), np.array_split(recvbuf, size)
    taken[comm.rank][:] = given[comm.rank]
    for step in range(1, size):
        to, source = (comm.rank + step) % size, (comm.rank - step) % size
        request = comm.Isend(given[to], dest=to)
        while not request.Test():  # here
            pass
        comm.Recv(taken[source], source=source)
