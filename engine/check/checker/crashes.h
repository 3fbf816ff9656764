/* Turns signals, exits and MPI's errors in the student's code into the end of one case. */
#pragma once

#include <mpi.h>

void mv_catch_crashes(void);

/* Also for errors that belong to no communicator. */
void mv_catch_mpi_errors(MPI_Comm comm);
