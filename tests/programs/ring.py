"""Passes three integers round a ring, then sums the ranks."""

from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
received, total = array("i", [0] * 3), array("i", [0])
request = world.Irecv(received)
world.Send(array("i", [world.rank] * 3), (world.rank + 1) % world.size)
request.Wait()
world.Allreduce(received[:1], total)
if world.rank == 0:
    print(total[0])
