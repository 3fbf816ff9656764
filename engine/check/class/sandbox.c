#include "engine/check/class/sandbox.h"

#include <stdlib.h>
#include <string.h>

#include "base/programs.h"
#include "base/text.h"
#include "config.h"
#include "engine/check/languages/build.h"
#include "engine/protocol.h"

static void add_all(GPtrArray *command, const char *words)
{
    g_auto(GStrv) each = g_strsplit(words, " ", -1);

    mv_add_words(command, (const char *const *)each);
}

static char *absolute(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);

    return g_file_get_path(file);
}

/* Shows a file or a folder, if it exists, under its own name. */
static void show(GPtrArray *command, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *name = absolute(path);

    if (real != NULL)
        mv_add_words(command, (const char *[]){"--ro-bind", real, name, NULL});
}

static void show_matching(GPtrArray *command, const char *folder, const char *pattern)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (mv_matches(pattern, name))
            show(command, path);
    }
}

static bool is_systems(const char *path)
{
    return mv_matches("^/(usr|opt|bin|sbin|lib\\w*)(/|$)", path);
}

static bool is_inside(const char *path, const char *folder)
{
    return g_str_has_prefix(path, folder) && strchr("/", path[strlen(folder)]) != NULL;
}

/* A class may lie in /opt, and a home in /usr. A folder with programs in it has to stay. */
static void hide(GPtrArray *command, const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    g_auto(GStrv) programs = g_strsplit(mv_or_empty(g_getenv("PATH")), ":", -1);

    if (real == NULL || !is_systems(real) ||
        mv_matches("^/(opt|usr(/(lib\\w*|include|share))?)$", real))
        return;
    for (char **each = programs; *each != NULL; each++)
        if (is_inside(*each, real) && mv_matches("^/usr/(local/)?s?bin", *each))
            return;
    mv_add_words(command, (const char *[]){"--size", "4096", "--tmpfs", real, NULL});
}

/* A compiler or an MPI may be installed anywhere, as conda and Spack do. Of a home, which has a bin
 * folder too, only the program is shown. */
static void show_installation(GPtrArray *command, const char *program)
{
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *prefix = g_path_get_dirname(bin);
    g_autofree char *share = g_build_filename(prefix, "share", NULL);

    if (mv_matches("^/(usr/(local/)?)?s?bin$", bin))
        return;
    if (!g_str_has_suffix(bin, "/bin") || is_inside(g_get_home_dir(), prefix) ||
        g_str_equal(prefix, "/")) {
        show(command, program);
        return;
    }
    show_matching(command, prefix, "^(bin|lib|lib64|libexec|include|etc|pyvenv.cfg|.*-linux-gnu)$");
    show_matching(command, share, "^(openmpi|pmix|prte|hwloc)$");
}

static void show_program(GPtrArray *command, const char *name)
{
    g_autofree char *found = g_find_program_in_path(name);
    g_autofree char *path = found != NULL ? absolute(found) : NULL;
    g_autofree char *real = found != NULL ? realpath(found, NULL) : NULL;

    if (real == NULL || strstr(path, "/shims/") != NULL)
        return;
    if (!g_str_equal(path, real))
        show_installation(command, real);
    show_installation(command, path);
}

static void show_listed(GPtrArray *command, const char *variable)
{
    g_auto(GStrv) folders = g_strsplit(mv_or_empty(g_getenv(variable)), ":", -1);

    for (char **folder = folders; *folder != NULL; folder++)
        if (g_path_is_absolute(*folder) && !is_inside(g_get_home_dir(), *folder) &&
            (*folder)[1] != '\0')
            show(command, *folder);
}

/* A compiler's options may name folders, such as that of the course's own header. */
static void show_tools(GPtrArray *command)
{
    for (int language = 0; language < MV_N_LANGUAGES; language++) {
        g_auto(GStrv) words = mv_tool_command((MvLanguage)language);

        show_program(command, words[0]);
        for (char **word = words + 1; *word != NULL; word++)
            if (mv_matches("(?-i)^-[IL].", *word))
                show(command, *word + 2);
            else if (mv_matches("(?-i)^-(I|L|include|isystem)$", word[-1]))
                show(command, *word);
    }
    for (const char *const *name = (const char *[]){"mpirun", "gcc", "g++", "gfortran", NULL};
         *name != NULL; name++)
        show_program(command, *name);
    show_listed(command, "LD_LIBRARY_PATH");
    show_listed(command, "MPIVIZ_SANDBOX_PATH");
}

static void show_own_programs(GPtrArray *command)
{
    static const char *const names[] = {"mpiviz-grader", "mpiviz-checker", "mpiviz-agent",
                                        MV_PRELOAD_LIBRARY, "libmpiviz-record.so"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = mv_program_find(names[i]);

        if (path != NULL)
            show(command, path);
    }
    show(command, bindtextdomain(GETTEXT_PACKAGE, NULL));
}

void mv_add_sandbox(GPtrArray *command, const MvSubmission *submission, const char *const *hidden)
{
    g_autofree char *here = g_get_current_dir();

    add_all(command,
            "bwrap --unshare-all --unshare-user --disable-userns --cap-drop ALL --as-pid-1 "
            "--new-session --die-with-parent --hostname localhost --proc /proc --dev /dev "
            "--size 268435456 --tmpfs /dev/shm --size 805306368 --tmpfs /tmp");
    show_matching(command, "/", "^(usr|opt|bin|sbin|lib|lib32|lib64)$");
    show_matching(command, "/etc",
                  "^(alternatives|ld\\.so\\..*|openmpi.*|mpich|pmix|python3.*|passwd|group|hosts|"
                  "localtime)$");
    hide(command, g_get_home_dir());
    hide(command, here);
    for (; *hidden != NULL; hidden++)
        hide(command, *hidden);
    show_tools(command);
    show_own_programs(command);

    /* The files keep their paths, so that messages and traces name them as the user does. */
    for (guint i = 0; submission != NULL && submission->paths->pdata[i] != NULL; i++)
        show(command, submission->paths->pdata[i]);
    mv_add_words(command, (const char *[]){"--dir", here, "--chdir", here, NULL});
    add_all(command, "--remount-ro /proc --remount-ro /dev --remount-ro / --");
}

GStrv mv_check_environment(bool is_sandboxed)
{
    static const char needed[] = "^(PATH|LD_LIBRARY_PATH|LIBRARY_PATH|CPATH|LANG|LANGUAGE|LOCPATH|"
                                 "LC_\\w+|MPI(CC|CXX|FC)|PYTHON|"
                                 "(OMPI|MPICH)_(CC|CXX|FC)|OPAL_PREFIX)$";
    /* A launcher that sees an allocation would spread the ranks over its hosts. */
    static const char allocation[] = "^(SLURM|PBS|LSB|LSF|SGE|PE|LOADL|COBALT|FLUX|ALPS|HYDRA|PMIX?"
                                     "|OMPI_COMM_WORLD|I_MPI_HYDRA)_|"
                                     "^JOB_ID$|^(OMPI|PRTE)_MCA_.*(host|ras|plm|rmaps|ess)";
    /* Probing for networks takes most of the time that a job needs to start. */
    static const char *const settings[][2] = {
        {"OMPI_MCA_orte_default_hostfile", "none"},
        {"OMPI_MCA_plm_rsh_agent", "sh"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "^tcp,openib,ofi,uct,usnic"},
        {"OMPI_MCA_osc", "^ucx,rdma"},
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"PRTE_MCA_hwloc_default_binding_policy", "none"},
        {"OMPI_MCA_mpi_yield_when_idle", "1"},
    };
    g_auto(GStrv) names = g_listenv();
    GStrv environment = g_get_environ();

    for (char **name = names; *name != NULL; name++)
        if (is_sandboxed ? !mv_matches(needed, *name) : mv_matches(allocation, *name))
            environment = g_environ_unsetenv(environment, *name);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    return is_sandboxed ? g_environ_setenv(environment, "HOME", "/tmp", TRUE) : environment;
}
