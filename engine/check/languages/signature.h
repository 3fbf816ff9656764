/* The signature that a check expects, in each language. */
#pragma once

#include "engine/check/languages/definitions.h"
#include "engine/check/languages/form.h"

/* The words of the form that a function in this language takes. In Python, an array knows its own
 * count and type. */
GStrv mv_signature_words(const MvForm *form, MvLanguage language);

/* "int my_bcast(void *buffer, int count, …)". `function` is NULL for the default name. */
char *mv_signature(const MvForm *form, MvLanguage language, const char *function);

/* Writes a file to begin from, in the language of its ending. It compiles as it is. */
bool mv_write_starter(const MvForm *form, const char *function, const char *path, GError **error);
