"""Calls a user's function in Python, with NumPy arrays over the checker's own buffers."""

import ctypes
import marshal
import os
import sys
import traceback

import mpi4py
import numpy

mpi4py.rc(initialize=False, finalize=False, errors="default")
from mpi4py import MPI  # noqa: E402

IN_PLACE = 1
PROBLEM_BYTES = 500
COLLECTIVE = os.environ["MPIVIZ_COLLECTIVE"]

with open(os.path.join(os.path.dirname(__file__), "mpiviz-code"), "rb") as file:
    CODE, LINKS, STATEMENT = marshal.load(file)
sys.path += LINKS
sys.setrecursionlimit(10000)  # A call may be made from inside one that is stuck.
users_globals = {}


class World(MPI.Intracomm):
    """Code that ignores its communicator gets that of the case all the same, and leaves a mark."""
    was_used = False

    def __getattribute__(self, name):
        World.was_used = True
        return super().__getattribute__(name)


MPI.COMM_WORLD = World()


def load():
    """Starts the file anew, as a job of a new size would."""
    for name, module in list(sys.modules.items()):
        if os.path.dirname(getattr(module, "__file__", None) or "") in LINKS:
            del sys.modules[name]
    users_globals.clear()
    users_globals.update(__name__="submission", __file__=CODE.co_filename)
    exec(CODE, users_globals)


def element_of(datatype):
    """mpi4py finds the datatype of an array in a table, where a derived type gets an entry."""
    for plain, letter in (MPI.INT, "i"), (MPI.DOUBLE, "d"), (MPI.FLOAT, "f"), (MPI.LONG, "l"):
        if datatype == plain:
            return numpy.dtype(letter)
    MPI._typedict[f"{datatype.extent}s"] = datatype
    return numpy.dtype(f"S{datatype.extent}")


def array_at(address, length, element):
    if address <= IN_PLACE:
        return MPI.IN_PLACE if address else None
    memory = (ctypes.c_char * (length * element.itemsize)).from_address(address)
    return numpy.ndarray(length, element, memory)


def predefined(handle, names):
    """Only mpi4py's own handles can be compared by identity, or called as operators."""
    return next((known for known in map(MPI.__dict__.get, names) if known == handle), handle)


def name_words(buffers, counts, starts, count, type, op, root, comm):
    """The words of a statement. As is usual with mpi4py, a buffer that only the root needs is None
    on the other ranks."""
    type = predefined(MPI.Datatype.f2py(type), ["INT", "DOUBLE", "FLOAT", "LONG"])
    op = predefined(MPI.Op.f2py(op), ["SUM", "MIN", "MAX"])
    rank, size = comm.Get_rank(), comm.Get_size()
    input, result = (array_at(*buffer, element_of(type)) for buffer in buffers)
    if rank != root and COLLECTIVE.startswith("scatter"):
        input = None
    if rank != root and (COLLECTIVE.startswith("gather") or COLLECTIVE == "reduce"):
        result = None

    def store(value):
        if isinstance(result, numpy.ndarray) and value is not None and result.size:
            result[:] = numpy.hstack(value) if isinstance(value, list) else numpy.ravel(value)

    counts, starts = (array_at(start, size, numpy.dtype("i")) for start in (counts, starts))
    words = dict(input=input, result=result, counts=counts, starts=starts, count=count, type=type,
                 op=op, root=root, comm=comm, rank=rank, size=size, store=store)
    if "blocks" in STATEMENT.co_names:
        words["blocks"] = numpy.split(input, size) if isinstance(input, numpy.ndarray) else None
    return words


def find_line(error):
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__)
             if frame.filename == CODE.co_filename]
    return lines[-1] if lines else 0


def call(is_loaded, comm, answers, **arguments):
    code, used_world, problem, problem_line = answers
    comm = MPI.Intracomm(MPI.Comm.f2py(comm))
    ctypes.memmove(MPI._addressof(MPI.COMM_WORLD), MPI._addressof(comm), MPI._sizeof(comm))
    try:
        if not is_loaded:
            load()
        words = name_words(comm=comm, **arguments)
        value = eval(STATEMENT, {**users_globals, **words})
        if isinstance(value, int):
            ctypes.c_int.from_address(code).value = value
        elif COLLECTIVE == "bcast":  # One in the style of comm.bcast returns its data.
            words["store"](value)
    except BaseException as error:
        line = find_line(error)
        place = f" ({os.path.basename(CODE.co_filename)}:{line})" if line else ""
        text = f"{type(error).__name__}: {str(error)[:200]}{place}."
        text = text.encode(errors="replace")[:PROBLEM_BYTES] + b"\0"
        ctypes.memmove(problem, text, len(text))
        ctypes.c_int.from_address(problem_line).value = line
    ctypes.c_int.from_address(used_world).value = World.was_used
