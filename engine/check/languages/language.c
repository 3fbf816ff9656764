#include "engine/check/languages/language.h"

#include <string.h>

#include "base/text.h"

enum { MAX_SOURCE_BYTES = 1 << 20 };

const char *const mv_language_names[MV_N_LANGUAGES] = {"C", "C++", "Fortran", "Python"};

static bool has_ending(const char *path, const char *endings)
{
    g_auto(GStrv) each = g_strsplit(endings, " ", -1);

    for (char **ending = each; *ending != NULL; ending++)
        if (mv_has_suffix(path, *ending))
            return true;
    return false;
}

MvLanguage mv_language_of(const char *path)
{
    if (g_str_has_suffix(path, ".C") || has_ending(path, ".cpp .cc .cxx .c++"))
        return MV_CXX;
    if (mv_is_fixed_form(path) || has_ending(path, ".f90 .f95 .f03 .f08"))
        return MV_FORTRAN;
    return has_ending(path, ".c") ? MV_C : has_ending(path, ".py") ? MV_PYTHON : MV_NO_LANGUAGE;
}

bool mv_fail_on_language(GError **error, const char *path)
{
    return mv_fail(error, MV_ERROR_INPUT,
                   _("The ending of %s names no language that can be checked; use .c, .cpp, .f90 "
                     "or .py."),
                   path);
}

bool mv_is_header(const char *path)
{
    return has_ending(path, ".h .hh .hpp .hxx .inc .inl .tpp");
}

bool mv_is_fixed_form(const char *path)
{
    return has_ending(path, ".f .for");
}

const char *mv_tool_variable(MvLanguage language)
{
    return (const char *[]){"MPICC", "MPICXX", "MPIFC", "PYTHON"}[language];
}

GStrv mv_tool_command(MvLanguage language)
{
    const char *tool = g_getenv(mv_tool_variable(language));
    GStrv words = NULL;

    if (tool == NULL || *tool == '\0')
        tool = (const char *[]){"mpicc", "mpicxx", "mpifort", "python3"}[language];
    if (g_file_test(tool, G_FILE_TEST_EXISTS) || !g_shell_parse_argv(tool, NULL, &words, NULL))
        return g_strdupv((char *[]){(char *)tool, NULL});
    return words;
}

char *mv_read_source(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    size_t size = file != NULL ? g_mapped_file_get_length(file) : 0;
    const char *bytes = size > 0 ? g_mapped_file_get_contents(file) : "";
    size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;

    if (file == NULL || size > MAX_SOURCE_BYTES)
        mv_fail(error, MV_ERROR_INPUT, _("Cannot read %s; name a source file of up to 1 MiB."),
                path);
    else if (memchr(bytes, '\0', size) == NULL)
        return g_strndup(bytes + mark, size - mark);
    else if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0 ||
                           (bytes[0] == '\0') != (bytes[1] == '\0')))
        mv_fail(error, MV_ERROR_INPUT,
                _("%s is saved as UTF-16, which compilers do not read; save it as UTF-8."), path);
    else
        mv_fail(error, MV_ERROR_INPUT, _("%s is not plain text; save it as UTF-8."), path);
    return NULL;
}
