/* Which function of a submission is the one to check. */
#pragma once

#include "engine/check/languages/statement.h"

/* How well a definition answers to what is asked for, from 0 for not at all. */
typedef enum {
    MV_FIT_NONE,
    MV_FIT_SENDS,     /* It communicates, so it is worth a proposal. */
    MV_FIT_MENTIONS,  /* Its name has the collective's in it. */
    MV_FIT_PLAUSIBLE, /* So does this one's, and it has the right signature. */
    MV_FIT_NAMED,     /* It has the very name. */
} MvFit;

/* `function` and `call_as` are the user's options, or NULL. */
MvFit mv_definition_fit(const MvDefinition *definition, MvLanguage language, const MvForm *form,
                        const char *function, const char *call_as);

/* The form of a function in the file that has a usual name, or NULL. */
const MvForm *mv_guess_form(const char *path);
