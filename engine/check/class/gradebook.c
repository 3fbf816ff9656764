#include "engine/check/class/gradebook.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "base/safe-write.h"
#include "base/text.h"

enum { MAX_STEM_CHARACTERS = 55 };

const char *mv_outcome_name(MvResultKind outcome)
{
    return (const char *[]){N_("unfinished"), N_("not graded"), N_("failed"),
                            N_("passed")}[outcome];
}

/* Code that was not graded needs a person's look, so it does not get a 0. */
char *mv_describe_points(const MvAssignment *assignment, const MvResult *result)
{
    return result->outcome >= MV_FAILED && mv_assignment_most_points(assignment) > 0
               ? g_strdup_printf("%.10g", mv_assignment_points(assignment, result->met))
               : g_strdup("");
}

char *mv_describe_tally(const MvGrading *grading)
{
    guint n[MV_PASSED + 1] = {};

    for (guint i = 0; i < grading->submissions->len; i++)
        n[grading->results[i].outcome]++;
    return g_strdup_printf(_("Passed: %u. Failed: %u. Not graded: %u."), n[MV_PASSED], n[MV_FAILED],
                           n[MV_NOT_GRADED]);
}

static char *stem_of(const MvSubmission *submission)
{
    g_autofree char *name = g_utf8_substring(
        submission->name, 0, MIN(g_utf8_strlen(submission->name, -1), MAX_STEM_CHARACTERS));

    return g_strdup_printf("%s%s%.20s", name, *submission->id != '\0' ? "_" : "", submission->id);
}

/* Submissions from different folders may have one name. The later ones get a number. */
char *mv_report_path(const MvGrading *grading, guint index, const char *ending)
{
    g_autofree char *stem = stem_of(grading->submissions->pdata[index]);
    bool is_taken = strchr(stem, '~') != NULL;

    for (guint i = 0; i < index && !is_taken; i++) {
        g_autofree char *other = stem_of(grading->submissions->pdata[i]);

        is_taken = g_ascii_strcasecmp(stem, other) == 0;
    }

    g_autofree char *name = is_taken ? g_strdup_printf("%s~%u%s", stem, index + 1, ending)
                                     : g_strconcat(stem, ending, NULL);
    return g_build_filename(grading->reports, name, NULL);
}

static bool write_bytes(FILE *stream, const void *bytes)
{
    fwrite(g_bytes_get_data((GBytes *)bytes, NULL), 1, g_bytes_get_size((GBytes *)bytes), stream);
    return true;
}

static bool write_text(FILE *stream, const void *text)
{
    fputs(text, stream);
    return true;
}

bool mv_save_result_trace(const MvResult *result, const char *path, GError **error)
{
    return mv_safe_write(path, write_bytes, result->trace, error);
}

bool mv_write_report(const MvGrading *grading, guint index, GError **error)
{
    const MvSubmission *submission = grading->submissions->pdata[index];
    const MvResult *result = &grading->results[index];
    g_autofree char *path = mv_report_path(grading, index, ".txt");
    g_autofree char *trace = mv_report_path(grading, index, ".mpiviz");
    g_autofree char *trace_name = g_path_get_basename(trace);
    g_autoptr(GString) text = g_string_new(NULL);
    bool has_trace = result->outcome == MV_FAILED && result->trace != NULL;

    if (g_mkdir_with_parents(grading->reports, 0777) != 0)
        return mv_fail_to_write(error, grading->reports, errno);
    g_string_printf(text, "%s: %s\n\n%s\n", submission->name, _(mv_outcome_name(result->outcome)),
                    result->report);
    if (has_trace)
        g_string_append_printf(text, _("\nOpen “%s” in MPIViz to step through the case.\n"),
                               trace_name);
    else
        g_unlink(trace); /* of an earlier grading */
    return (!has_trace || mv_save_result_trace(result, trace, error)) &&
           mv_safe_write(path, write_text, text->str, error);
}

/* A spreadsheet takes "=A1" for a formula and "007" for a number, whatever the quotes. An
 * apostrophe keeps it text. */
static void append_cell(GString *row, const char *text)
{
    g_autofree char *clean = mv_clean_text(mv_or_empty(text), -1);
    g_auto(GStrv) parts = g_strsplit(clean, "\"", -1);
    g_autofree char *doubled = g_strjoinv("\"\"", parts);
    bool is_plain = g_unichar_isalpha(g_utf8_get_char(clean)) ||
                    g_regex_match_simple("^$|^([./]|\\d+ \\pL{4})", clean, 0, 0);

    g_string_append_printf(row, "\"%s%s\",", is_plain ? "" : "'", doubled);
}

static void append_row(GString *text, const MvGrading *grading, guint index)
{
    const MvSubmission *submission = grading->submissions->pdata[index];
    const MvResult *result = &grading->results[index];
    g_autofree char *points = mv_describe_points(grading->assignment, result);
    double most = mv_assignment_most_points(grading->assignment);

    append_cell(text, submission->name);
    g_string_append_printf(text, "%s,", submission->id);
    append_cell(text, submission->path);
    g_string_append_printf(text, "%s,%s,", mv_outcome_name(result->outcome), points);
    if (most > 0)
        g_string_append_printf(text, "%.10g", most);
    g_string_append_c(text, ',');
    for (int criterion = 0; criterion < MV_N_CRITERIA; criterion++)
        if (mv_assignment_asks(grading->assignment, (MvCriterion)criterion))
            g_string_append(text, result->outcome < MV_FAILED           ? ","
                                  : (result->met >> criterion & 1) != 0 ? "yes,"
                                                                        : "no,");
    append_cell(text, result->algorithm);
    append_cell(text, result->summary);
    text->str[text->len - 1] = '\n';
}

bool mv_write_gradebook(const MvGrading *grading, const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new("name,id,file,result,points,max_points,");
    bool has_accents = false;

    for (int criterion = 0; criterion < MV_N_CRITERIA; criterion++)
        if (mv_assignment_asks(grading->assignment, (MvCriterion)criterion))
            g_string_append_printf(text, "%s,", mv_criterion_name((MvCriterion)criterion));
    g_string_append(text, "identified_as,summary\n");
    for (guint i = 0; i < grading->submissions->len; i++) {
        append_row(text, grading, i);
        has_accents |= !g_str_is_ascii(((MvSubmission *)grading->submissions->pdata[i])->name);
    }

    /* Without this mark, Excel would garble the names. */
    return mv_safe_write(path, write_text,
                         g_string_prepend(text, has_accents ? "\xef\xbb\xbf" : "")->str, error);
}
