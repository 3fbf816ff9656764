/* Hands the arguments to the Fortran module mpiviz_arguments, which has the variable below. */
#include "mpiviz-entry.h"

extern struct {
    void *input, *result, *counts, *starts;
    long long input_bytes, result_bytes;
    int kind; /* of the elements; see kind_of() */
    MPI_Fint count, send_count, receive_count, input_count, result_count, root, rank, size;
    MPI_Fint type, send_type, receive_type, op, comm, ierror;
} mpiviz;

void mpiviz_fortran_(void);
void mpiviz_find_in_place_(void);

static void *in_place;

void mpiviz_note_in_place_(void *address)
{
    in_place = address;
}

MPI_Fint mpiviz_world_(void)
{
    return MPI_Comm_c2f(mpiviz_world());
}

static int kind_of(MPI_Datatype type)
{
    return type == MPI_INT ? 1 : type == MPI_DOUBLE ? 2 : type == MPI_FLOAT ? 3 : type == MPI_LONG ? 4 : 0;
}

static MPI_Fint fortran_type(MPI_Datatype type)
{
    MPI_Datatype types[] = {type, MPI_INTEGER, MPI_DOUBLE_PRECISION, MPI_REAL, MPI_INTEGER8};

    return MPI_Type_c2f(types[kind_of(type)]);
}

static int mpiviz_run(void)
{
    static int unused[1];

    mpiviz_find_in_place_();
    mpiviz.input = mpiviz_any_input == MPI_IN_PLACE ? in_place : mpiviz_any_input;
    mpiviz.result = mpiviz_any_result == MPI_IN_PLACE ? in_place : mpiviz_any_result;
    mpiviz.counts = mpiviz_counts ? mpiviz_counts : unused;
    mpiviz.starts = mpiviz_starts ? mpiviz_starts : unused;
    mpiviz.input_bytes = (long long)mpiviz_now->input_bytes;
    mpiviz.result_bytes = (long long)mpiviz_now->result_bytes;
    mpiviz.kind = kind_of(mpiviz_type);
    mpiviz.count = mpiviz_count;
    mpiviz.send_count = mpiviz_send_count;
    mpiviz.receive_count = mpiviz_receive_count;
    mpiviz.input_count = mpiviz_input_count;
    mpiviz.result_count = mpiviz_result_count;
    mpiviz.root = mpiviz_root;
    mpiviz.rank = mpiviz_rank;
    mpiviz.size = mpiviz_size;
    mpiviz.type = fortran_type(mpiviz_type);
    mpiviz.send_type = fortran_type(mpiviz_send_type);
    mpiviz.receive_type = fortran_type(mpiviz_receive_type);
    mpiviz.op = MPI_Op_c2f(mpiviz_op);
    mpiviz.comm = MPI_Comm_c2f(mpiviz_comm);
    mpiviz.ierror = 0;
    mpiviz_fortran_();
    return mpiviz.ierror;
}
