/* Starts a program of MPIViz, and finds the others from where it lies. */
#pragma once

#include "error.h"

/* Sets up translations, and makes numbers use a decimal point in every locale. */
void mv_program_init(const char *argv0);

/* Finds "mpiviz-window" or "mpiviz-rank", in the build tree or wherever it was installed.
 * Returns NULL if this build does not have it. */
char *mv_program_find(const char *name);

/* The folder of example traces, or NULL. */
char *mv_program_find_examples(void);
