/* Python. The module starts the interpreter inside the rank. */
#include <string.h>

#include "engine/check/languages/build.h"

/* ccache does not notice a change to an embedded file, unless the source mentions __TIME__. */
static const char entry[] = {
#embed "adapters/python.inc"
    , 0};
static const char adapter[] = {
#embed "adapters/adapter.py"
    , 0};
static const char preparer[] = {
#embed "adapters/prepare.py"
    , 0};

/* The last lines that prepare.py prints. */
enum { LIBRARY, HOME, SEARCH_PATH, HANDLE_SIZE, N_FACTS };

static bool is_unfit(const MvBuild *build)
{
    return build->said == NULL || mv_matches("^unfit: ", build->said);
}

/* The first python3 on the path is often one of the user's own, which lacks mpi4py. */
static bool prepare(MvBuild *build, GError **error)
{
    g_autofree char *script = mv_build_write(build, "mpiviz-prepare.py", preparer, error);
    g_auto(GStrv) chosen = mv_tool_command(MV_PYTHON);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);

    if (script == NULL)
        return false;
    mv_add_words(arguments,
                 (const char *[]){"-B", script, build->folder, build->path, build->links,
                                  build->statement, build->is_standard ? "1" : "0", NULL});
    if (mv_build_run_command(build, (const char *const *)chosen, arguments, NULL) ||
        (is_unfit(build) && g_getenv(mv_tool_variable(MV_PYTHON)) == NULL &&
         mv_build_run_command(build, (const char *[]){"/usr/bin/python3", NULL}, arguments, NULL)))
        return true;
    if (is_unfit(build))
        return mv_fail(error, MV_ERROR_INPUT,
                       _("Checking Python needs the packages python3-mpi4py, python3-numpy and "
                         "libpython3-dev; install them, or set PYTHON. %s"),
                       build->said != NULL ? strchr(build->said, ' ') + 1 : "");
    build->misfits = mv_matches("\"mpiviz-statement\"", build->said);
    return !build->misfits && mv_fail_to_compile(build, error);
}

bool mv_build_python(MvBuild *build, GError **error)
{
    if (!prepare(build, error))
        return false;

    g_auto(GStrv) lines = g_strsplit(build->said, "\n", -1);
    char **facts = lines + g_strv_length(lines) - N_FACTS;
    g_autofree char *text =
        g_strdup_printf("#define HANDLE_SIZE %s\n%s", facts[HANDLE_SIZE], entry);
    g_autofree char *script = mv_build_write(build, "mpiviz_adapter.py", adapter, error);
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(build->preloads, g_strdup(facts[LIBRARY]));
    g_ptr_array_add(build->settings, g_strconcat("PYTHONHOME=", facts[HOME], NULL));
    g_ptr_array_add(build->settings, g_strconcat("PYTHONPATH=", facts[SEARCH_PATH], NULL));
    g_ptr_array_add(build->settings, g_strconcat("MPIVIZ_COLLECTIVE=", build->form->name, NULL));
    mv_add_words(build->settings, (const char *[]){"PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1",
                                                   "OPENBLAS_NUM_THREADS=1", NULL});
    g_ptr_array_add(objects, script != NULL ? mv_build_adapter(build, text, error) : NULL);
    return objects->pdata[0] != NULL &&
           (mv_build_link(build, MV_C, objects, error) || mv_fail_to_link(build, error));
}
