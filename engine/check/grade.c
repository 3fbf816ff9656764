#include "engine/check/grade.h"

#include "engine/check/describe-grade.h"
#include "engine/check/grade-cost.h"
#include "engine/check/scorecard.h"

void mv_grade_free(MvGrade *grade)
{
    g_free(grade->function);
    g_free(grade->narrower_options);
    g_free(grade->shape);
    g_array_unref(grade->failures);
    g_array_unref(grade->marks);
    g_array_unref(grade->costs);
    g_array_unref(grade->matches);
    g_ptr_array_unref(grade->remarks);
    g_clear_pointer(&grade->trace, mv_trace_unref);
    g_free(grade);
}

/* A wrong result goes before a broken rule, in cases that are equally plain. But a pending buffer
 * that is used makes results wrong by chance, and so goes before them all. */
static int64_t rank_failure(const MvFailure *failure)
{
    const MvCase *tried = &failure->tried;
    int64_t key = failure->rule != MV_RULE_PENDING_BUFFERS;

    key = key * 2 + tried->is_follow_up;
    key = key * (MV_TIER_IN_PLACE + 1) +
          (failure->rule == MV_RULE_ORDER && tried->tier == MV_TIER_SAFETY ? MV_TIER_PLAIN
                                                                           : tried->tier);
    key = key * 2 + !failure->spoils_result;
    key = key * 2 + (tried->count == 0);
    key = key * (MV_MAX_CHECKED_RANKS + 1) + tried->n_ranks;
    key = key << 32 | tried->count;
    return key * (MV_MAX_CHECKED_RANKS + 1) + tried->root + 1;
}

static int compare_failures(const void *a, const void *b)
{
    int64_t first = rank_failure(*(const MvFailure *const *)a);
    int64_t second = rank_failure(*(const MvFailure *const *)b);

    return (first > second) - (first < second);
}

/* A failure has its cause in a rule, or in the terms on which the code does not work. */
static void choose_failures(MvGrade *grade, const MvFindings *findings, const MvScope *working)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    uint32_t told_rules = 0;
    uint32_t told_terms = 0;

    for (guint i = 0; i < findings->failures->len; i++)
        g_ptr_array_add(all, &g_array_index(findings->failures, MvFailure, i));
    g_ptr_array_sort(all, compare_failures);
    for (guint i = 0; i < all->len; i++) {
        MvFailure failure = *(const MvFailure *)all->pdata[i];
        uint32_t terms = mv_terms_outside(&findings->contract, working, &failure.tried);
        bool is_new_rule = failure.rule != MV_NO_RULE && (told_rules >> failure.rule & 1) == 0;

        /* Where the results are wrong, a broken rule is mostly a sign of the same fault. */
        is_new_rule &= (terms & told_terms) == 0;
        terms = terms != 0 ? terms : 1U << MV_N_TERMS;
        if (failure.spoils_result && failure.rule != MV_RULE_BUFFERING ? (terms & told_terms) != 0
                                                                       : !is_new_rule)
            continue;
        told_rules |= 1U << failure.rule;
        told_terms |= failure.spoils_result ? terms : 0;
        failure.text = g_strdup(failure.text);
        failure.file = g_strdup(failure.file);
        if (grade->failures->len == 0) {
            g_clear_pointer(&grade->trace, mv_trace_unref);
            grade->trace = mv_trace_ref(failure.trace);
        }
        failure.trace = NULL;
        g_array_append_val(grade->failures, failure);
    }
}

static void note_first_failure(MvGrade *grade)
{
    const MvFailure *first = &g_array_index(grade->failures, MvFailure, 0);
    g_autofree char *verdict = mv_describe_check_failure(grade, first);
    MvMetadata *metadata = mv_trace_edit_metadata(grade->trace);

    metadata->verdict = mv_metadata_keep(metadata, verdict);

    /* This habit of a course's first program fails in a way that does not point to it. */
    if (first->kind == MV_FAILURE_WRONG_RESULT && first->tried.tier == MV_TIER_PLAIN &&
        first->tried.n_ranks > 1 && grade->trace->messages.length == 0)
        mv_add_remark(grade->remarks, _("It sent nothing. Its main is not run, so it must ask for "
                                        "its own rank and size."));
}

static void copy_remarks(GPtrArray *into, const GPtrArray *from)
{
    for (guint i = 0; i < from->len; i++)
        mv_add_remark(into, from->pdata[i]);
}

MvGrade *mv_grade(MvFindings *findings, const MvContract *narrower)
{
    MvGrade *grade = g_new0(MvGrade, 1);
    MvScope working = mv_find_working_scope(findings, true);

    grade->contract = findings->contract;
    grade->function = g_strdup(findings->module->function);
    grade->n_cases = findings->outcomes->len;
    grade->failures = mv_new_failures();
    grade->remarks = g_ptr_array_new_with_free_func(g_free);
    mv_settle_cost(grade, findings, &working);
    choose_failures(grade, findings, &working);
    grade->marks = mv_mark(findings, &working, grade->failures);

    /* A trace can be edited only while nothing else holds it. */
    g_array_set_size(findings->failures, 0);
    g_array_set_size(findings->outcomes, 0);
    copy_remarks(grade->remarks, findings->remarks);
    if (grade->failures->len == 0 || narrower != NULL)
        copy_remarks(grade->remarks, findings->remarks_if_passed);
    if (grade->failures->len > 0)
        note_first_failure(grade);
    if (narrower != NULL) {
        grade->narrower = *narrower;
        grade->narrower_options = mv_describe_options(narrower);
    }
    return grade;
}
