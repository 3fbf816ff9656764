#include "engine/check/languages/build.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MAX_QUOTED_BYTES = 6000 };

/* ccache does not notice a change to an embedded file, unless the source mentions __TIME__. */
static const char entry[] = {
#embed "../checker/module-call.h"
    ,
#embed "adapters/entry.inc"
    , 0};

char *mv_build_write(const MvBuild *build, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(build->folder, name, NULL);

    return g_file_set_contents(path, text, -1, error) ? g_steal_pointer(&path) : NULL;
}

char *mv_build_write_entry(const MvBuild *build, GError **error)
{
    return mv_build_write(build, "mpiviz-entry.h", entry, error);
}

void mv_add_words(GPtrArray *list, const char *const *words)
{
    for (; *words != NULL; words++)
        g_ptr_array_add(list, g_strdup(*words));
}

bool mv_build_run_command(MvBuild *build, const char *const *command, const GPtrArray *arguments,
                          GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) said = NULL;

    mv_add_words(words, command);
    for (guint i = 0; i < arguments->len; i++)
        g_ptr_array_add(words, g_strdup(arguments->pdata[i]));
    g_ptr_array_add(words, NULL);

    g_autoptr(GSubprocess) process =
        g_subprocess_newv((const char *const *)words->pdata,
                          G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, error);
    if (process == NULL)
        return false;
    if (!g_subprocess_communicate(process, NULL, build->cancellable, &said, NULL, error)) {
        g_subprocess_force_exit(process);
        return false;
    }
    g_free(build->said);
    build->said = g_strchomp(g_strndup(
        g_bytes_get_size(said) > 0 ? g_bytes_get_data(said, NULL) : "", g_bytes_get_size(said)));
    return g_subprocess_get_successful(process);
}

bool mv_build_run(MvBuild *build, MvLanguage tool, const GPtrArray *arguments, GError **error)
{
    static const char *const packages[] = {"gcc", "g++", "gfortran"};
    g_auto(GStrv) command = mv_tool_command(tool);
    g_autoptr(GError) failure = NULL;

    if (error != NULL && *error != NULL)
        return false;
    if (mv_build_run_command(build, (const char *const *)command, arguments, &failure))
        return true;
    if (failure != NULL && failure->domain == G_SPAWN_ERROR)
        mv_fail(error, MV_ERROR_INPUT,
                _("Cannot start %s; install the packages libopenmpi-dev and %s, or set %s."),
                command[0], packages[tool], mv_tool_variable(tool));
    else if (failure != NULL)
        g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

bool mv_build_preload(MvBuild *build, const char *library)
{
    g_autoptr(GPtrArray) question = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(question, g_strconcat("-print-file-name=", library, NULL));
    if (!mv_build_run(build, build->language, question, NULL) || !g_path_is_absolute(build->said))
        return false;

    char *path = realpath(build->said, NULL);
    if (path != NULL)
        g_ptr_array_add(build->preloads, path);
    return path != NULL;
}

/* Sections that nothing calls are dropped, so the user's main needs nothing to link. */
GPtrArray *mv_build_options(MvBuild *build)
{
    GPtrArray *options = g_ptr_array_new_with_free_func(g_free);

    mv_add_words(options, (const char *[]){"-c", "-g", "-fPIC", "-ffunction-sections",
                                           "-fdata-sections", "-I", build->links, NULL});
    if (build->preloads->len > 0)
        mv_add_words(options,
                     (const char *[]){"-fsanitize=address", "-fno-omit-frame-pointer", NULL});
    return options;
}

char *mv_build_adapter(MvBuild *build, const char *text, GError **error)
{
    g_autofree char *header = mv_build_write_entry(build, error);
    g_autofree char *path =
        header != NULL ? mv_build_write(build, "mpiviz-adapter.c", text, error) : NULL;
    g_autofree char *object = g_build_filename(build->folder, "mpiviz-adapter.o", NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);

    if (path == NULL)
        return NULL;
    mv_add_words(arguments, (const char *[]){"-c", "-g", "-fPIC", path, "-o", object, NULL});
    if (mv_build_run(build, MV_C, arguments, error))
        return g_steal_pointer(&object);
    mv_fail_to_compile(build, error);
    return NULL;
}

/* The sanitizer's library is named, and not left to the compiler: clang would leave it out. */
bool mv_build_link(MvBuild *build, MvLanguage tool, const GPtrArray *objects, GError **error)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);

    mv_add_words(arguments,
                 (const char *[]){"-shared", "-o", build->module,
                                  "-Wl,--gc-sections,--no-undefined,--allow-multiple-definition",
                                  NULL});
    for (guint i = 0; i < objects->len; i++)
        g_ptr_array_add(arguments, g_strdup(objects->pdata[i]));
    for (guint i = 0; i < build->preloads->len; i++)
        g_ptr_array_add(arguments, g_strdup(build->preloads->pdata[i]));
    g_ptr_array_add(arguments, g_strdup("-lm"));
    return mv_build_run(build, tool, arguments, error);
}

char *mv_find_world_variable(const char *code, const char *word)
{
    g_autofree char *call =
        g_strdup_printf("MPI_Comm_%s\\s*\\(\\s*\\w+\\s*,[\\s&]*(\\w+)\\s*[,)]", word);

    return mv_first_group(call, code);
}

bool mv_fail_on_static_world(const char *path, GError **error)
{
    return mv_fail(error, MV_ERROR_INPUT,
                   _("%s sets a static variable to MPI_COMM_WORLD, which the check cannot follow; "
                     "use the communicator argument."),
                   path);
}

bool mv_check_syntax(MvBuild *build, GError **error)
{
    g_autofree char *path = g_strconcat(*build->path == '-' ? "./" : "", build->path, NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);

    /* A Fortran file may need the modules of others. */
    if (build->language == MV_PYTHON || (build->language == MV_FORTRAN && build->helpers->len > 0))
        return true;
    if (build->language == MV_FORTRAN)
        mv_add_words(arguments, (const char *[]){"-J", build->folder, "-ffree-line-length-none",
                                                 "-fallow-argument-mismatch", NULL});
    mv_add_words(arguments, (const char *[]){"-fsyntax-only", "-I", build->links, path, NULL});
    return mv_build_run(build, build->language, arguments, error) ||
           mv_fail_to_compile(build, error);
}

bool mv_fail_to_compile(const MvBuild *build, GError **error)
{
    return (error == NULL || *error == NULL) &&
           mv_fail(error, MV_ERROR_INPUT, _("%s does not compile:\n%.*s"), build->path,
                   MAX_QUOTED_BYTES, mv_or_empty(build->said));
}

bool mv_fail_to_link(const MvBuild *build, GError **error)
{
    return (error == NULL || *error == NULL) &&
           mv_fail(
               error, MV_ERROR_INPUT,
               _("%s does not link; if it needs other files, name them all with --together:\n%.*s"),
               build->path, MAX_QUOTED_BYTES, mv_or_empty(build->said));
}
