/* How the checker calls a user's code, in any language. The code is compiled into a module that
 * exports `void mpiviz_call(MvModuleCall *)`. This header is also compiled into that module, as C
 * or as C++ of any age.
 *
 * Loading the module anew resets its static variables. A call that is stuck never returns, and the
 * next one may be made from inside its MPI call. */
#ifndef MPIVIZ_MODULE_CALL_H
#define MPIVIZ_MODULE_CALL_H

#include <mpi.h>
#include <stddef.h>

typedef struct {
    void *input; /* Either buffer may be MPI_IN_PLACE. */
    void *result;
    size_t input_bytes;
    size_t result_bytes;
    int count;
    MPI_Datatype type;

    /* For collectives that take two pairs. MPI ignores some of them on some ranks. */
    int send_count;
    MPI_Datatype send_type;
    int receive_count;
    MPI_Datatype receive_type;

    int *counts;
    int *starts;
    MPI_Op op;
    int root;
    MPI_Comm comm;

    /* The module sets these. */
    int code;          /* what the function returned, or 0 */
    int used_world;    /* 1 if it used MPI_COMM_WORLD, for which it got `comm` */
    char problem[512]; /* an exception that nothing caught, or "" */
    int problem_line;  /* where it was raised in the user's file, or 0 */
} MvModuleCall;

#endif
