/* Hands the arguments to mpiviz_adapter.py. The interpreter's library is preloaded, and so outlives
 * this module, which the checker loads anew for each size. */
#include "mpiviz-entry.h"

_Static_assert(sizeof(MPI_Comm) == HANDLE_SIZE, "mpi4py was built for another MPI than MPIViz");

int Py_IsInitialized(void);
void Py_InitializeEx(int with_signals);
int PyGILState_Ensure(void);
void PyGILState_Release(int state);
int PyRun_SimpleStringFlags(const char *code, void *flags);

static unsigned long long address_of(void *buffer)
{
    return buffer == MPI_IN_PLACE ? 1 : (unsigned long long)(size_t)buffer;
}

static int mpiviz_run(void)
{
    static int is_loaded;
    char code[1000];
    int state;

    if (!Py_IsInitialized())
        Py_InitializeEx(0);
    __builtin_snprintf(
        code, sizeof code,
        "import mpiviz_adapter; mpiviz_adapter.call(is_loaded=%d, buffers=((%llu, %d), (%llu, %d)),"
        "counts=%llu, starts=%llu, count=%d, type=%d, op=%d, root=%d, comm=%d, "
        "answers=(%llu, %llu, %llu, %llu))",
        is_loaded, address_of(mpiviz_any_input), mpiviz_input_count, address_of(mpiviz_any_result),
        mpiviz_result_count, address_of(mpiviz_counts), address_of(mpiviz_starts), mpiviz_count,
        (int)MPI_Type_c2f(mpiviz_type), (int)MPI_Op_c2f(mpiviz_op), mpiviz_root,
        (int)MPI_Comm_c2f(mpiviz_comm), address_of(&mpiviz_now->code),
        address_of(&mpiviz_now->used_world), address_of(mpiviz_now->problem),
        address_of(&mpiviz_now->problem_line));
    is_loaded = 1;
    state = PyGILState_Ensure();
    if (PyRun_SimpleStringFlags(code, 0) != 0)
        mpiviz_complain("Python could not start the call", "");
    PyGILState_Release(state);
    return mpiviz_now->code;
}
