/* mpiviz-grader: compiles and checks one submission, and prints the result. All that the submission
 * can touch, from the compiler to the reading of the ranks' files, happens in this process and its
 * children. So the sandbox goes around this program. See engine/check/class/result.h. */
#include <stdio.h>
#include <string.h>

#include "base/programs.h"
#include "base/text.h"
#include "cli/grade-json.h"
#include "cli/terminal.h"
#include "engine/check/check.h"
#include "engine/check/class/criteria.h"
#include "engine/check/class/guard.h"
#include "traces/files/trace-file.h"

/* The arguments are KEY=VALUE. A key of the assignment goes by its number. */
static void read_argument(const char *argument, MvAssignment *assignment, GPtrArray *paths,
                          GPtrArray *names)
{
    char *value = strchr(argument, '=');
    char *end = NULL;
    guint64 key = g_ascii_strtoull(argument, &end, 10);

    if (value == NULL)
        return;
    if (end == value++ && key < MV_N_KEYS) {
        assignment->typed[key] = g_strdup(value);
    } else if (g_str_has_prefix(argument, "share=")) {
        int share = (int)g_ascii_strtoll(value, &end, 10);

        mv_take_share_of_cores(share, *end == '/' ? (int)g_ascii_strtoll(end + 1, NULL, 10) : 1);
    } else {
        g_ptr_array_add(g_str_has_prefix(argument, "path=") ? paths : names, value);
    }
}

static void print_progress(long done, long total, void *unused)
{
    static long last = -1;

    if (total > 0 && 50 * done / total != last) {
        last = 50 * done / total;
        mv_result_print_progress((double)done / (double)total);
    }
}

static GBytes *pack_trace(const MvTrace *trace, const MvModule *module)
{
    g_autofree char *path = g_build_filename(module->folder, "case.mpiviz", NULL);
    char *bytes = NULL;
    size_t size = 0;

    return trace != NULL && mv_trace_save(trace, path, NULL) &&
                   g_file_get_contents(path, &bytes, &size, NULL)
               ? g_bytes_new_take(bytes, size)
               : NULL;
}

static char *write_json(const MvGrade *grade)
{
    MvJson json = mv_json_begin();

    mv_json_open(&json, NULL, '{');
    mv_write_grade(&json, grade);
    mv_json_close(&json, '}');
    return g_string_free(json.text, FALSE);
}

static bool grade_code(const MvAssignment *assignment, const MvCode *code, MvResult *result,
                       GError **error)
{
    g_autoptr(GCancellable) cancellable = mv_catch_signals();
    g_autoptr(MvModule) module = mv_compile(code, cancellable, error);
    if (module == NULL)
        return false;

    const MvCheckRequest request = {module, assignment->contract, assignment->timeout};
    g_autoptr(MvGrade) grade = mv_check(&request, cancellable, print_progress, NULL, error);
    if (grade == NULL)
        return false;

    for (guint i = 0; i < module->remarks->len; i++)
        g_ptr_array_add(grade->remarks, g_strdup(module->remarks->pdata[i]));
    mv_judge_grade(assignment, grade, result);
    if (mv_has_suffix(module->source, ".py") &&
        mv_fails_only_for_no_algorithm(assignment, grade, result)) {
        mv_result_refuse(
            result, _("The code is correct, but its algorithm cannot be told, so read the code.\n"
                      "comm.send pickles its data, which hides the sizes of the messages. "
                      "comm.Send does not."));
        return true;
    }
    result->source = g_strdup(module->source);
    result->json = write_json(grade);
    result->trace = pack_trace(grade->trace, module);
    return true;
}

int main(int argc, char **argv)
{
    g_auto(MvAssignment) assignment = {};
    g_auto(MvResult) result = {};
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GError) error = NULL;

    mv_program_init(argv[0]);
    if (argc == 2 && g_str_equal(argv[1], "probe")) {
        mv_result_print(&(MvResult){.outcome = MV_PASSED, .report = ""});
        return 0;
    }
    for (int i = 1; i < argc; i++)
        read_argument(argv[i], &assignment, paths, names);
    if (paths->len == 0 || names->len != paths->len || !mv_assignment_settle(&assignment, NULL)) {
        fputs("mpiviz-grader is started by “mpiviz check”.\n", stderr);
        return 2;
    }
    g_ptr_array_add(paths, NULL);
    mv_guard_sandbox(&assignment);

    const MvCode code = {assignment.form,
                         (const char *const *)paths->pdata,
                         (const char *const *)names->pdata,
                         assignment.typed[MV_KEY_FUNCTION],
                         assignment.typed[MV_KEY_CALL_AS],
                         assignment.contract.types};
    if (!grade_code(&assignment, &code, &result, &error))
        mv_result_refuse(&result, "%s", error->message);
    mv_result_print(&result);
    return 0;
}
