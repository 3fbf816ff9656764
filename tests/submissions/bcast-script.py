"""Its top level tries the function out, and imports a module that is not installed."""
import numpy as np
import plotting_library
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()


def my_bcast(data, root, comm):
    if rank != root:
        comm.Recv(data, source=root)
    for other in range(comm.size):
        if rank == root and other != root:
            comm.Send(data, dest=other)


data = np.zeros(3)
my_bcast(data, 0, comm)
plotting_library.show(data)
