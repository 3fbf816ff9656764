/* What the languages share while they make a module of a user's code. */
#pragma once

#include "engine/check/contract.h"
#include "engine/check/languages/statement.h"

typedef struct {
    const char *folder; /* for all that is written */
    const char *module; /* the file to make */
    GCancellable *cancellable;

    MvLanguage language;
    const MvForm *form;
    const char *path; /* of the file that has the function */
    const char *text;
    const GPtrArray *helpers; /* the paths of the submission's other sources */
    const char *links;        /* a folder in which all its files have their first names */
    const MvDefinition *function;
    const char *statement;
    bool is_standard; /* The statement is one call, whose value is a return code. */
    uint32_t types;   /* MvCheckType: those for which the statement is compiled */

    /* What came of it. */
    char *said;          /* by the last tool */
    bool misfits;        /* The file is in order, but the statement does not compile. */
    GPtrArray *preloads; /* the libraries that a rank needs from its start */
    GPtrArray *settings; /* "NAME=value", for a rank's environment */
    GPtrArray *remarks;
} MvBuild;

/* Each makes the module. If that fails and `misfits` is set, the caller words the error. */
bool mv_build_c(MvBuild *build, GError **error);
bool mv_build_fortran(MvBuild *build, GError **error);
bool mv_build_python(MvBuild *build, GError **error);

/* Writes a file into the folder, and returns its path. */
char *mv_build_write(const MvBuild *build, const char *name, const char *text, GError **error);

/* Adds words, which end with NULL, to a list of strings. */
void mv_add_words(GPtrArray *list, const char *const *words);

/* Runs a language's tool. Returns false if it fails, but sets an error only if it cannot run. */
bool mv_build_run(MvBuild *build, MvLanguage tool, const GPtrArray *arguments, GError **error);

/* The same for any program. */
bool mv_build_run_command(MvBuild *build, const char *const *command, const GPtrArray *arguments,
                          GError **error);

/* Asks the compiler where one of its libraries is, and notes that as a preload. */
bool mv_build_preload(MvBuild *build, const char *library);

/* The options with which the user's own code is compiled. */
GPtrArray *mv_build_options(MvBuild *build);

/* Compiles an adapter in C, which can include "mpiviz-entry.h", and returns the object's path. */
char *mv_build_adapter(MvBuild *build, const char *text, GError **error);

/* Writes that header, and returns its path. */
char *mv_build_write_entry(const MvBuild *build, GError **error);

/* Links objects and further options into the module. */
bool mv_build_link(MvBuild *build, MvLanguage tool, const GPtrArray *objects, GError **error);

/* The variable in which some code keeps the world's "rank" or "size", or NULL. */
char *mv_find_world_variable(const char *code, const char *word);

/* The check could not put the case's communicator in the place of the world. */
bool mv_fail_on_static_world(const char *path, GError **error);

/* Fails if the user's file does not compile even by itself. */
bool mv_check_syntax(MvBuild *build, GError **error);

/* Fails with what the tool said of a file, unless there is an error already. */
bool mv_fail_to_compile(const MvBuild *build, GError **error);
bool mv_fail_to_link(const MvBuild *build, GError **error);
