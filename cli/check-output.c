#include "cli/check-output.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/text.h"

/* The grader's JSON is parsed and written anew, so that it cannot reach beyond its own object. */
static void write_grade(MvJson *json, const char *text, const char *const *reserved)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    JsonNode *root = text != NULL && json_parser_load_from_data(parser, text, -1, NULL)
                         ? json_parser_get_root(parser)
                         : NULL;
    JsonObject *object =
        root != NULL && JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
    g_autoptr(GList) names = object != NULL ? json_object_get_members(object) : NULL;

    for (GList *name = names; name != NULL; name = name->next) {
        g_autofree char *value = json_to_string(json_object_get_member(object, name->data), FALSE);

        if (g_regex_match_simple("^[a-z_]+\\z", name->data, 0, 0) &&
            !g_strv_contains(reserved, name->data))
            mv_json_literal(json, name->data, value);
    }
}

/* Deep brackets would overflow the parser's stack. */
static bool is_shallow(const char *text)
{
    enum { MAX_BRACKETS = 2000 };
    int n = 0;

    for (; text != NULL && *text != '\0'; text++)
        n += *text == '[' || *text == '{';
    return n <= MAX_BRACKETS;
}

static void write_points(MvJson *json, const MvAssignment *assignment, const MvResult *result)
{
    double most = mv_assignment_most_points(assignment);
    bool is_graded = result->outcome >= MV_FAILED;

    mv_json_double(json, "points",
                   is_graded && most > 0 ? mv_assignment_points(assignment, result->met)
                                         : (double)NAN);
    mv_json_double(json, "max_points", most > 0 ? most : (double)NAN);
    mv_json_open(json, "criteria", '{');
    for (MvCriterion criterion = 0; criterion < MV_N_CRITERIA && is_graded; criterion++)
        if (mv_assignment_asks(assignment, criterion))
            mv_json_boolean(json, mv_criterion_name(criterion),
                            (result->met >> criterion & 1) != 0);
    mv_json_close(json, '}');
}

static void write_path(MvJson *json, const char *key, const char *path)
{
    g_autofree char *valid = path != NULL ? g_utf8_make_valid(path, -1) : NULL;

    mv_json_string(json, key, valid);
}

void mv_write_result(MvJson *json, const MvGrading *grading, guint index, const char *trace,
                     const char *report)
{
    static const char *const own[] = {"file",     "name",    "id",     "result", "passed",
                                      "error",    "summary", "source", "points", "max_points",
                                      "criteria", "trace",   "report", NULL};
    const MvSubmission *submission = grading->submissions->pdata[index];
    const MvResult *result = &grading->results[index];

    mv_json_open(json, NULL, '{');
    write_path(json, "file", submission->path);
    mv_json_string(json, "name", submission->name);
    mv_json_string(json, "id", *submission->id != '\0' ? submission->id : NULL);
    mv_json_string(json, "result", mv_outcome_name(result->outcome));
    mv_json_boolean(json, "passed", result->outcome == MV_PASSED);
    if (result->outcome < MV_FAILED)
        mv_json_string(json, "error",
                       result->report != NULL ? result->report : _("The check was interrupted."));
    else if (is_shallow(result->json))
        write_grade(json, result->json, own);
    mv_json_string(json, "summary", result->summary);
    mv_json_string(json, "source", result->source);
    write_points(json, grading->assignment, result);
    write_path(json, "trace", trace);
    write_path(json, "report", report);
    mv_json_close(json, '}');
}

/* A paragraph that begins with blanks is a table. */
void mv_print_report(const char *report)
{
    g_auto(GStrv) paragraphs = g_strsplit(report, "\n\n", -1);

    for (char **paragraph = paragraphs; *paragraph != NULL; paragraph++) {
        fputs(paragraph > paragraphs ? "\n" : "", stdout);
        if (g_str_has_prefix(*paragraph, "  "))
            puts(*paragraph);
        else
            mv_print_lines(*paragraph);
    }
}

void mv_print_class(const MvGrading *grading)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *tally = mv_describe_tally(grading);
    bool has_points = mv_assignment_most_points(grading->assignment) > 0;

    g_ptr_array_add(cells, g_strdup(_("Name")));
    g_ptr_array_add(cells, g_strdup(_("Result")));
    if (has_points)
        g_ptr_array_add(cells, g_strdup(_("Points")));
    g_ptr_array_add(cells, g_strdup(_("Algorithm, or what is wrong")));
    for (guint i = 0; i < grading->submissions->len; i++) {
        const MvResult *result = &grading->results[i];

        g_ptr_array_add(cells, g_strdup(((MvSubmission *)grading->submissions->pdata[i])->name));
        g_ptr_array_add(cells, g_strdup(_(mv_outcome_name(result->outcome))));
        if (has_points)
            g_ptr_array_add(cells, mv_describe_points(grading->assignment, result));
        g_ptr_array_add(cells, g_strdup(mv_or_empty(result->summary != NULL ? result->summary
                                                                            : result->algorithm)));
    }
    mv_print_table(cells, has_points ? "llrl" : "lll");
    printf("\n%s\n", tally);
}
