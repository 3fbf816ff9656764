/* Finds the functions that a source file defines. It reads only as much of a language as that
 * takes, and the compiler has the last word. */
#pragma once

#include "engine/check/languages/language.h"

typedef struct {
    char *name;
    char *type; /* as written, such as "const int *" or "integer"; "" in Python */
    bool is_array;
    bool is_optional;
} MvParameter;

typedef struct {
    char *name;
    char *scope;        /* the C++ namespaces, as in "a::b::", or the Fortran module; or "" */
    bool is_in_program; /* It follows “contains” in a Fortran program. */
    char *result_type;  /* NULL if it returns nothing; "" in Python */
    GArray *parameters; /* MvParameter */
    char *body;         /* without comments */
    int first_line;
    int last_line;
} MvDefinition;

/* Returns MvDefinition records, in the order of the file. */
GPtrArray *mv_find_definitions(const char *path, const char *text);

/* A copy in which blanks replace comments and the insides of strings. */
char *mv_blank_comments(const char *path, const char *text);

/* Whether a pattern matches, in any case of letters. The text need not be UTF-8. */
bool mv_matches(const char *pattern, const char *text);

/* The first group of such a match, or NULL. */
char *mv_first_group(const char *pattern, const char *text);

static inline const MvParameter *mv_parameter(const MvDefinition *definition, guint index)
{
    return &g_array_index(definition->parameters, MvParameter, index);
}
