def my_bcast(buf, root, comm):
    return [][comm.rank]
