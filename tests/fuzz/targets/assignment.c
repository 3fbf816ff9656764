/* The input is taken as an assignment file, as source code in each language, and as what a grader
 * prints. Nothing is compiled. */
#include "engine/check/class/assignment.h"
#include "engine/check/class/result.h"
#include "engine/check/languages/statement.h"
#include "tests/fuzz/harness.h"

static void read_as_code(const char *path, const char *text)
{
    g_autoptr(GPtrArray) definitions = mv_find_definitions(path, text);

    for (guint i = 0; i < MIN(definitions->len, 3); i++) {
        for (const MvForm *form = mv_forms; form < mv_forms + 4; form++) {
            g_free(mv_standard_statement(form, mv_language_of(path), definitions->pdata[i]));
            g_free(mv_propose_options(form, mv_language_of(path), definitions->pdata[i]));
        }
    }
}

void fuzz_assignment(const uint8_t *data, size_t size)
{
    static const char *const sources[] = {"a.cpp", "a.f90", "a.f", "a.py"};
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_auto(MvAssignment) assignment = {};
    g_auto(MvResult) result = {};
    GError *error = NULL;

    if (check_outcome(mv_assignment_parse(&assignment, text, "a.ini", &error), &error))
        g_assert_true(mv_assignment_settle(&assignment, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        read_as_code(sources[i], text);
    for (char **line = lines; *line != NULL; line++)
        mv_result_hear(&result, *line);
    check_text(g_strdup(result.report));
}
