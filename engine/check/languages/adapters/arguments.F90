! The arguments of a call, which fortran.inc sets. The user's code chooses between the modules mpi
! and mpi_f08, and so between two kinds of handles.
#ifdef F08
#define BINDING mpi_f08
#define HANDLE(kind) type(kind)
#else
#define BINDING mpi
#define HANDLE(kind) integer
#endif

module mpiviz_arguments
    use iso_c_binding, only: c_ptr, c_long_long
    use BINDING
    implicit none
    private

    type, bind(c) :: mpiviz_call_type
        type(c_ptr) :: input, result, counts, starts
        integer(c_long_long) :: input_bytes, result_bytes
        integer :: kind
        integer :: count, send_count, receive_count, input_count, result_count, root, rank, size
        HANDLE(MPI_Datatype) :: type, send_type, receive_type
        HANDLE(MPI_Op) :: op
        HANDLE(MPI_Comm) :: comm
        integer :: ierror
    end type

    type(mpiviz_call_type), bind(c), public :: mpiviz
    HANDLE(MPI_Comm), external, public :: mpiviz_world
end module

subroutine mpiviz_find_in_place()
    use BINDING
    call mpiviz_note_in_place(MPI_IN_PLACE)
end subroutine
