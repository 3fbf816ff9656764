#include "programs.h"

#include <locale.h>
#include <stdlib.h>

#include "config.h"

static char *own_folder;

/* Looks beside this program, then along each way from there into an installation. */
static char *find_near(const char *from_bin, const char *from_libexec, const char *name)
{
    const char *const ways[] = {".", from_bin, from_libexec};

    for (size_t i = 0; own_folder != NULL && i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *path = g_build_filename(own_folder, ways[i], name, NULL);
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

    g_autofree char *locales = find_near(MV_BIN_TO_DATA, MV_LIBEXEC_TO_DATA, "locale");
    bindtextdomain(GETTEXT_PACKAGE, locales != NULL ? locales : MV_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

char *mv_program_find(const char *name)
{
    return find_near(MV_BIN_TO_LIBEXEC, ".", name);
}
