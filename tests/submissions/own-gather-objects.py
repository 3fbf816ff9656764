from mpi4py import MPI


def my_gather(data, root=0, comm=MPI.COMM_WORLD):
    if comm.rank != root:
        comm.send(data, dest=root)
        return None
    return [data if other == root else comm.recv(source=other) for other in range(comm.size)]
