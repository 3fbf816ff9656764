/* The statement that calls a user's function. It is in the user's language, and has words such as
 * `input`, `result` and `comm` for what the checker gives. */
#pragma once

#include "engine/check/languages/signature.h"

/* Calls a function that has the form's own signature. Returns NULL if it clearly has another. */
char *mv_standard_statement(const MvForm *form, MvLanguage language, const MvDefinition *function);

/* It stands in a proposal for an argument that the user must choose. */
#define MV_UNKNOWN_ARGUMENT "?"

/* A guess from the names and types of the parameters, as options for the command line:
 * “--call-as '…' --type int”. */
char *mv_propose_options(const MvForm *form, MvLanguage language, const MvDefinition *function);

/* Puts a prefix on the words, so that they meet none of the user's own names. */
char *mv_prefix_words(const char *statement, MvLanguage language);

/* The name that --type has for a type of C or Fortran, such as "double"; or NULL. */
const char *mv_plain_element(const char *type);
