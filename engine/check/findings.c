#include "engine/check/findings.h"

static void clear_failure(void *data)
{
    MvFailure *failure = data;

    g_free(failure->text);
    g_free(failure->file);
    g_clear_pointer(&failure->trace, mv_trace_unref);
}

static void clear_outcome(void *outcome)
{
    g_clear_pointer(&((MvOutcome *)outcome)->trace, mv_trace_unref);
}

static GArray *new_array(size_t size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, (guint)size);

    g_array_set_clear_func(array, clear);
    return array;
}

GArray *mv_new_failures(void)
{
    return new_array(sizeof(MvFailure), clear_failure);
}

MvFindings mv_findings_new(const MvModule *module, const MvContract *contract, int timeout)
{
    return (MvFindings){.module = module,
                        .contract = *contract,
                        .timeout = timeout,
                        .outcomes = new_array(sizeof(MvOutcome), clear_outcome),
                        .failures = mv_new_failures(),
                        .remarks = g_ptr_array_new_with_free_func(g_free),
                        .remarks_if_passed = g_ptr_array_new_with_free_func(g_free)};
}

void mv_findings_clear(MvFindings *findings)
{
    g_array_unref(findings->outcomes);
    g_array_unref(findings->failures);
    g_ptr_array_unref(findings->remarks);
    g_ptr_array_unref(findings->remarks_if_passed);
}

void mv_add_remark(GPtrArray *remarks, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(remarks, text, g_str_equal, NULL))
        g_ptr_array_add(remarks, g_strdup(text));
}

bool mv_same_arguments(const MvCase *a, const MvCase *b)
{
    return a->n_ranks == b->n_ranks && a->root == b->root &&
           mv_same_count(a->asked_count, b->asked_count) && a->type == b->type && a->op == b->op &&
           a->in_place == b->in_place;
}

static bool is_right_in_another_order(const MvFindings *findings, const MvCase *tried)
{
    for (guint i = 0; i < findings->outcomes->len; i++) {
        const MvOutcome *other = &g_array_index(findings->outcomes, MvOutcome, i);

        if (!other->is_wrong && mv_same_arguments(&other->tried, tried) &&
            (other->tried.variant == MV_VARIANT_NONE || mv_case_has_set_order(&other->tried)))
            return true;
    }
    return false;
}

static bool breaks(const MvFindings *findings, MvRule rule)
{
    for (guint i = 0; i < findings->failures->len; i++)
        if (g_array_index(findings->failures, MvFailure, i).rule == rule)
            return true;
    return false;
}

/* Code that names its senders and completes its requests sees no order of arrival. */
static bool can_see_order(const MvFindings *findings)
{
    return findings->has_choice || breaks(findings, MV_RULE_COMPLETION) ||
           breaks(findings, MV_RULE_PENDING_BUFFERS);
}

static void blame_order_for(MvFindings *findings, MvFailure *failure)
{
    failure->rule = MV_RULE_ORDER;
    failure->spoils_result = false;
    g_array_index(findings->outcomes, MvOutcome, failure->outcome).is_wrong = false;
}

/* Once the order is known to matter, it also explains a case that fails only now and then. */
static void blame_chance(MvFindings *findings)
{
    for (guint i = 0; i < findings->failures->len; i++) {
        MvFailure *failure = &g_array_index(findings->failures, MvFailure, i);

        if (failure->spoils_result && failure->tried.variant != MV_VARIANT_SCATTERED &&
            is_right_in_another_order(findings, &failure->tried))
            blame_order_for(findings, failure);
    }
}

MvCaseVariant mv_blame_order(MvFindings *findings)
{
    MvCaseVariant kinder = MV_VARIANT_NONE;
    bool sees_order = can_see_order(findings);

    for (guint i = 0; i < findings->failures->len; i++) {
        MvFailure *failure = &g_array_index(findings->failures, MvFailure, i);

        if (!failure->spoils_result || !mv_case_has_set_order(&failure->tried) ||
            !is_right_in_another_order(findings, &failure->tried))
            continue;
        if (!sees_order) {
            mv_add_remark(findings->remarks,
                          _("The same call was right once and wrong another time. Look for a "
                            "variable that keeps its value between calls, or for a buffer that is "
                            "used before its wait."));
            continue;
        }
        blame_order_for(findings, failure);
        if (kinder == MV_VARIANT_NONE)
            kinder = failure->tried.variant == MV_VARIANT_RISING ? MV_VARIANT_FALLING
                                                                 : MV_VARIANT_RISING;
    }
    if (breaks(findings, MV_RULE_ORDER))
        blame_chance(findings);
    return kinder;
}
