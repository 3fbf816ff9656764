/* How the checker calls a student's code, in any language. The code is a shared library that
 * exports
 *
 *     int mpiviz_call(MvModuleCall *call);
 *
 * It returns the function's error code, or MPI_SUCCESS if the function has none.
 *
 * Each size starts with fresh static variables, so the checker unloads the library and loads it
 * again. A library that cannot be unloaded exports `void mpiviz_reset(void)`, which is then called
 * instead. A call that is stuck never returns: the next one is made from inside its MPI call. */
#pragma once

#include <mpi.h>
#include <stddef.h>

typedef struct {
    void *input;  /* It may be MPI_IN_PLACE. A broadcast has none. */
    void *result; /* In a scatter, this one may be MPI_IN_PLACE. */
    int count;
    const int *counts; /* by rank, also for equal blocks */
    const int *starts;
    MPI_Datatype type;
    int root_count; /* These two are for the buffer that only the root has. */
    MPI_Datatype root_type;
    MPI_Op op;
    int root;
    MPI_Comm comm;

    /* For languages with arrays, and for --call-as. */
    int rank;
    int size;
    int element;        /* an MvCheckType */
    size_t extent;      /* of one element, in bytes */
    size_t input_bytes; /* 0 for MPI_IN_PLACE */
    size_t result_bytes;

    /* The library sets these. */
    int used_world;      /* The code used MPI_COMM_WORLD, and was given `comm` instead. */
    char exception[300]; /* that the code did not catch, such as "IndexError: list index…" */
    int exception_line;  /* in the student's file, or 0 */
} MvModuleCall;
