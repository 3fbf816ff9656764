#include "engine/check/class/criteria.h"

#include <math.h>

#include "base/text.h"
#include "engine/check/describe-grade.h"

/* Each of these returns why a criterion is not met, or NULL if it is. */

static char *judge_limit(const MvAssignment *assignment, const MvGrade *grade, MvKey key)
{
    for (guint i = 0; i < grade->costs->len; i++) {
        const MvSizeCost *cost = &g_array_index(grade->costs, MvSizeCost, i);
        double allowed = floor(mv_limit_value(assignment->typed[key], cost->n_ranks) + 1e-9);
        unsigned long long taken = key == MV_KEY_STEPS ? cost->steps : cost->n_messages;

        if (taken > 0 && (double)taken > allowed)
            return g_strdup_printf(
                key == MV_KEY_STEPS
                    ? ngettext("It takes %llu step on %d ranks, and the limit %s allows %.0f.",
                               "It takes %llu steps on %d ranks, and the limit %s allows %.0f.",
                               taken)
                    : ngettext("It sends %llu message on %d ranks, and the limit %s allows %.0f.",
                               "It sends %llu messages on %d ranks, and the limit %s allows %.0f.",
                               taken),
                taken, cost->n_ranks, assignment->typed[key], allowed);
    }
    return grade->costs->len > 0 ? NULL : g_strdup(_("Its cost could not be measured."));
}

static char *judge_algorithm(const MvAssignment *assignment, const MvGrade *grade)
{
    for (guint i = 0; i < grade->matches->len; i++)
        if (g_ptr_array_find(assignment->algorithms,
                             g_array_index(grade->matches, MvMatch, i).algorithm, NULL))
            return NULL;
    return g_strdup_printf(_("Its messages are not those of the required algorithm (%s)."),
                           assignment->typed[MV_KEY_ALGORITHM]);
}

/* MPI_IN_PLACE and safety have criteria of their own. */
static bool is_correct(const MvGrade *grade)
{
    for (guint i = 0; i < grade->failures->len; i++) {
        const MvFailure *failure = &g_array_index(grade->failures, MvFailure, i);
        bool is_wrong = failure->rule == MV_RULE_ORDER ||
                        (failure->spoils_result && failure->rule != MV_RULE_BUFFERING);

        if (is_wrong && !failure->tried.in_place)
            return false;
    }
    return true;
}

static char *judge_aspect(const MvGrade *grade, int aspect)
{
    return grade->failures->len == 0 || mv_grade_status(grade, aspect) == MV_HOLDS ? NULL
                                                                                   : g_strdup("");
}

/* Code that does nothing is safe and quick, so all else counts only if the results are right. */
static char *judge(const MvAssignment *assignment, const MvGrade *grade, MvCriterion criterion)
{
    if (!is_correct(grade))
        return g_strdup(
            criterion == MV_CRITERION_CORRECT ? "" : _("This counts only for correct code."));
    switch (criterion) {
    case MV_CRITERION_IN_PLACE:
        return judge_aspect(grade, MV_TERM_IN_PLACE);
    case MV_CRITERION_SAFETY:
        return judge_aspect(grade, MV_ASPECT_SAFETY);
    case MV_CRITERION_STEPS:
        return judge_limit(assignment, grade, MV_KEY_STEPS);
    case MV_CRITERION_MESSAGES:
        return judge_limit(assignment, grade, MV_KEY_MESSAGES);
    case MV_CRITERION_ALGORITHM:
        return judge_algorithm(assignment, grade);
    default:
        return NULL;
    }
}

static void append_row(GString *table, const MvAssignment *assignment, MvCriterion criterion,
                       const char *fault)
{
    double points = assignment->points[criterion];

    g_string_append_printf(table, "\n  %-10s %-8s", mv_criterion_name(criterion),
                           fault == NULL ? _("met") : _("not met"));
    if (points > 0)
        g_string_append_printf(table, " %4.10g / %-4.10g", fault == NULL ? points : 0, points);
    g_string_append_printf(table, " %s", mv_or_empty(fault));
    g_string_set_size(table, strlen(g_strchomp(table->str)));
}

/* Code that is right but misses a limit is told so first. */
static char *write_report(const MvAssignment *assignment, const MvGrade *grade,
                          const MvResult *result, const char *table)
{
    g_autofree char *text = mv_describe_grade(grade);
    GString *report = g_string_new(NULL);
    double most = mv_assignment_most_points(assignment);
    bool has_limits = false;

    for (int key = MV_KEY_STEPS; key < MV_KEY_POINTS; key++)
        has_limits |= assignment->typed[key] != NULL;
    if (result->outcome == MV_FAILED && grade->failures->len == 0)
        g_string_printf(report, _("%s is correct, but does not meet the assignment. %s\n\n"),
                        grade->function, result->summary);
    g_string_append(report, text);
    if (has_limits || most > 0)
        g_string_append_printf(report, "\n\n%s\n%s", _("The assignment's criteria:"), table);
    if (most > 0)
        g_string_append_printf(report, _("\n\nPoints: %.10g of %.10g"),
                               mv_assignment_points(assignment, result->met), most);
    return g_string_free(report, FALSE);
}

void mv_judge_grade(const MvAssignment *assignment, const MvGrade *grade, MvResult *result)
{
    g_autoptr(GString) table = g_string_new(NULL);

    if (grade->failures->len > 0)
        result->summary =
            mv_describe_check_failure(grade, &g_array_index(grade->failures, MvFailure, 0));
    for (MvCriterion criterion = 0; criterion < MV_N_CRITERIA; criterion++) {
        if (!mv_assignment_asks(assignment, criterion))
            continue;

        g_autofree char *fault = judge(assignment, grade, criterion);
        append_row(table, assignment, criterion, fault);
        result->met |= (uint32_t)(fault == NULL) << criterion;
        if (result->summary == NULL)
            result->summary = g_steal_pointer(&fault);
    }
    result->outcome = result->summary == NULL ? MV_PASSED : MV_FAILED;
    result->function = g_strdup(grade->function);
    if (grade->matches->len > 0)
        result->algorithm = g_strdup(g_array_index(grade->matches, MvMatch, 0).algorithm->name);
    result->report = write_report(assignment, grade, result, table->str);
}

bool mv_fails_only_for_no_algorithm(const MvAssignment *assignment, const MvGrade *grade,
                                    const MvResult *result)
{
    for (MvCriterion criterion = 0; criterion < MV_N_CRITERIA; criterion++)
        if (criterion != MV_CRITERION_ALGORITHM && mv_assignment_asks(assignment, criterion) &&
            (result->met >> criterion & 1) == 0)
            return false;
    return result->outcome == MV_FAILED && grade->failures->len == 0 && grade->matches->len == 0;
}
