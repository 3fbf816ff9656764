#include "programs.h"

#include <locale.h>
#include <stdlib.h>

#include "config.h"

static char *own_folder;

/* Takes the ways to something from the build folder, from bin and from libexec. */
static char *find_near(const char *in_build, const char *from_bin, const char *from_libexec)
{
    const char *const ways[] = {in_build, from_bin, from_libexec};

    for (size_t i = 0; own_folder != NULL && i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *path = g_build_filename(own_folder, ways[i], NULL);
        char *real_path = realpath(path, NULL);

        if (real_path != NULL)
            return real_path;
    }
    return NULL;
}

void mv_program_init(const char *argv0)
{
    g_autofree char *program = g_find_program_in_path(argv0);
    g_autofree char *real_program = program != NULL ? realpath(program, NULL) : NULL;

    own_folder = real_program != NULL ? g_path_get_dirname(real_program) : NULL;
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");

    g_autofree char *locales =
        find_near("po", MV_BIN_TO_DATA "/locale", MV_LIBEXEC_TO_DATA "/locale");
    bindtextdomain(GETTEXT_PACKAGE, locales != NULL ? locales : MV_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

char *mv_program_find(const char *name)
{
    g_autofree char *from_bin = g_build_filename(MV_BIN_TO_LIBEXEC, name, NULL);

    return find_near(name, from_bin, name);
}

char *mv_program_find_examples(void)
{
    return find_near("traces/examples", MV_BIN_TO_DATA "/mpiviz/examples",
                     MV_LIBEXEC_TO_DATA "/mpiviz/examples");
}
