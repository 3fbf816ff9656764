/* The ways in which MPI spells a collective's arguments. */
#pragma once

#include <gio/gio.h>

#include "algorithms/collective.h"
#include "base/error.h"

typedef struct {
    MvCollectiveId collective;
    bool uneven;
    const char *name;      /* as in my_NAME and MPI_NAME */
    const char *alias;     /* or NULL */
    const char *arguments; /* the words of a statement, with a blank between */
} MvForm;

/* It ends with a form that has no name. Forms of one collective follow each other. */
extern const MvForm mv_forms[];

/* The form that a typed name asks for. */
const MvForm *mv_find_form(const char *typed, GError **error);

/* The other form that serves the same cases, or NULL. */
const MvForm *mv_twin_form(const MvForm *form);

/* Whether a word is among the form's arguments. */
bool mv_form_takes(const MvForm *form, const char *word);

/* The name that the MPI standard has for an argument: "sendbuf" for "input". */
const char *mv_form_parameter(const MvForm *form, const char *word);
