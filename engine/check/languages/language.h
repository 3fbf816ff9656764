/* The languages that can be checked. A file's ending tells its language. */
#pragma once

#include <gio/gio.h>

#include "base/error.h"

typedef enum { MV_C, MV_CXX, MV_FORTRAN, MV_PYTHON, MV_N_LANGUAGES, MV_NO_LANGUAGE } MvLanguage;

extern const char *const mv_language_names[MV_N_LANGUAGES];

MvLanguage mv_language_of(const char *path);

/* Fails with the endings that are known. */
bool mv_fail_on_language(GError **error, const char *path);

/* Whether a file is only ever included by others. */
bool mv_is_header(const char *path);

/* Fortran in the columns of a punched card. */
bool mv_is_fixed_form(const char *path);

/* The variable that names the compiler or the interpreter, such as "MPICC". */
const char *mv_tool_variable(MvLanguage language);

/* That program and its options. As in a makefile, options may follow the name. */
GStrv mv_tool_command(MvLanguage language);

/* The text of a source file, in whatever 8-bit encoding it has. */
char *mv_read_source(const char *path, GError **error);
