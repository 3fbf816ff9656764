/* Compiles a user's code, as it is, into a module that the checker can call. See
 * checker/module-call.h. */
#pragma once

#include "engine/check/contract.h"
#include "engine/check/languages/form.h"
#include "engine/launch/command.h"

typedef struct {
    const MvForm *form;
    const char *const *paths; /* of the submission's sources and headers; they end with NULL */
    const char *const *names; /* by which those files know each other */
    const char *function;     /* or NULL for a usual name */
    const char *call_as;      /* or NULL for MPI's own signature */
    uint32_t types;           /* that will be tried, as in MvContract */
} MvCode;

typedef struct {
    char *folder; /* a temporary one, with all that was made */
    char *path;
    char *starter;
    char *function;
    char *source;       /* the file that has the function */
    GPtrArray *remarks; /* sentences */
} MvModule;

/* The compiler's own words follow the first line of an error. */
MvModule *mv_compile(const MvCode *code, GCancellable *cancellable, GError **error);

/* Removes its folder too. */
void mv_module_free(MvModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MvModule, mv_module_free)

/* Adds the words that go before the checker's path. They give the ranks, and not the launcher, the
 * libraries that the module needs from the start, such as AddressSanitizer's. */
void mv_module_add_starter(const MvModule *module, MvCommand *command);
