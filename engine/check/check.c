/* Right code takes one job. Another follows if a fault ends a job, and to try a narrower contract.
 */
#include "engine/check/check.h"

#include "engine/check/grade.h"
#include "engine/check/job.h"
#include "engine/check/scorecard.h"

enum { MAX_JOBS = 8, MAX_JOBS_A_CONTRACT = 4, N_MORE_TRIES = 3, MAX_SECOND_TRIES = 64 };

typedef struct {
    MvFindings findings;
    MvCheckJob job;
    int n_jobs;
} Check;

static void check_clear(Check *check)
{
    mv_findings_clear(&check->findings);
    g_array_unref(check->job.cases);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

static bool is_same_case(const MvCase *a, const MvCase *b)
{
    return mv_same_arguments(a, b) && a->variant == b->variant && a->seed == b->seed;
}

static bool was_tried(const MvFindings *findings, const MvCase *wanted)
{
    for (guint i = 0; i < findings->outcomes->len; i++) {
        const MvCase *tried = &g_array_index(findings->outcomes, MvOutcome, i).tried;

        if (is_same_case(tried, wanted) && tried->is_typical >= wanted->is_typical)
            return true;
    }
    return false;
}

/* A narrower contract may have another plainest case, and then its tiers mean something else. */
static void list_new_cases(Check *check, const MvContract *contract)
{
    g_autofree MvCase *cases = g_new(MvCase, MV_MAX_CASES);
    g_autofree MvCase *asked = g_new(MvCase, MV_MAX_CASES);
    size_t n_cases = mv_list_cases(contract, cases);
    bool is_first = check->n_jobs == 0;

    mv_list_cases(&check->findings.contract, asked);
    g_array_set_size(check->job.cases, 0);
    for (MvCase *it = cases; it < cases + n_cases; it++) {
        if (is_first || (!was_tried(&check->findings, it) && !mv_case_earns_only_a_remark(it) &&
                         (!it->needs_choice || check->findings.has_choice))) {
            it->is_follow_up = !is_same_case(cases, asked);
            g_array_append_val(check->job.cases, *it);
        }
    }
}

/* Whether a case would probably end its job in the same way as `fatal` did. */
static bool is_alike(const MvCase *fatal, const MvCase *other)
{
    switch (fatal->tier) {
    case MV_TIER_PLAIN:
        return other->n_ranks == fatal->n_ranks;
    case MV_TIER_ROOT:
        return other->root >= fatal->root;
    case MV_TIER_COUNT:
        return mv_same_count(other->asked_count, fatal->asked_count);
    case MV_TIER_SAFETY:
        return other->variant == fatal->variant;
    case MV_TIER_IN_PLACE:
        return other->in_place;
    default:
        return other->type == fatal->type && other->op == fatal->op;
    }
}

static bool uses_collective(const MvFindings *findings)
{
    for (guint i = 0; i < findings->failures->len; i++)
        if (g_array_index(findings->failures, MvFailure, i).kind == MV_FAILURE_USES_COLLECTIVE)
            return true;
    return false;
}

static bool can_go_on(const Check *check)
{
    return check->n_jobs < MAX_JOBS && !check->job.timed_out && !uses_collective(&check->findings);
}

/* Afterwards the job has the cases that could not be tried, but for those like a failed one. */
static bool try_contract(Check *check, const MvContract *contract, GError **error)
{
    MvCheckJob *job = &check->job;

    list_new_cases(check, contract);
    for (int i = 0; i < MAX_JOBS_A_CONTRACT && job->cases->len > 0 && can_go_on(check); i++) {
        guint n_failures = check->findings.failures->len;

        check->n_jobs++;
        if (!mv_run_check_job(job, &check->findings, error))
            return false;
        for (guint k = job->cases->len;
             k-- > 0 && job->ended_early && check->findings.failures->len > n_failures;)
            if (is_alike(&job->last, &g_array_index(job->cases, MvCase, k)))
                g_array_remove_index(job->cases, k);
    }
    return true;
}

static int compare_sizes(const void *a, const void *b)
{
    return ((const MvCase *)a)->n_ranks - ((const MvCase *)b)->n_ranks;
}

/* A case may have had no order but an unkind one, and a busy machine can upset the usual order. So
 * the cases that are still wrong get more tries in the usual order. */
static bool try_wrong_cases_again(Check *check, GError **error)
{
    const GArray *outcomes = check->findings.outcomes;
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(MvCase));
    MvCheckJob job = check->job;

    for (guint i = 0; i < outcomes->len && cases->len < MAX_SECOND_TRIES; i++) {
        const MvOutcome *outcome = &g_array_index(outcomes, MvOutcome, i);
        MvCase tried = outcome->tried;

        tried.variant = MV_VARIANT_NONE;
        if (outcome->is_wrong)
            g_array_append_val(cases, tried);
    }
    if (cases->len == 0 || !can_go_on(check))
        return true;
    job.cases = cases;
    g_array_sort(cases, compare_sizes);
    if (!mv_run_check_job(&job, &check->findings, error))
        return false;
    check->job.timed_out = job.timed_out;
    mv_blame_order(&check->findings);
    return true;
}

/* Code that fails in some order of arrival also fails by chance where the order is left open. That
 * says nothing of the size or the type, so all cases are tried again in one order. */
static bool try_whole_contract(Check *check, const MvCheckRequest *request, GError **error)
{
    if (!try_contract(check, &request->contract, error))
        return false;
    check->job.usual_order = mv_blame_order(&check->findings);
    if (check->job.usual_order == MV_VARIANT_NONE || !can_go_on(check))
        return true;

    MvFindings first = check->findings;
    check->findings = mv_findings_new(request->module, &request->contract, request->timeout);
    check->n_jobs = 0;

    bool is_tried = try_contract(check, &request->contract, error);
    mv_blame_order(&check->findings);
    for (int i = 0; is_tried && i < N_MORE_TRIES; i++)
        is_tried = try_wrong_cases_again(check, error);
    if (check->findings.failures->len > 0) {
        mv_findings_clear(&first);
    } else { /* A failure that does not come again has happened all the same. */
        mv_findings_clear(&check->findings);
        check->findings = first;
    }
    return is_tried;
}

/* Options are offered only once every case that they would try has passed. */
static bool find_narrower(Check *check, MvContract *narrower, bool *is_found, GError **error)
{
    while (can_go_on(check)) {
        MvScope scope = mv_find_working_scope(&check->findings, false);
        if (!mv_narrow_contract(&check->findings.contract, &scope, narrower))
            return true;

        list_new_cases(check, narrower);
        *is_found = check->job.cases->len == 0;
        if (*is_found)
            return true;
        if (!try_contract(check, narrower, error))
            return false;
        mv_blame_order(&check->findings);
    }
    return true;
}

MvGrade *mv_check(const MvCheckRequest *request, GCancellable *cancellable, MvCallCounter progress,
                  void *progress_data, GError **error)
{
    g_auto(Check) check = {mv_findings_new(request->module, &request->contract, request->timeout),
                           {.cases = g_array_new(FALSE, FALSE, sizeof(MvCase)),
                            .cancellable = cancellable,
                            .progress = progress,
                            .progress_data = progress_data}};
    MvContract narrower;
    bool has_narrower = false;

    if (!mv_contract_validate(&request->contract, error) ||
        !try_whole_contract(&check, request, error))
        return NULL;
    if (check.findings.failures->len == 0 && check.job.cases->len > 0) {
        mv_fail(error, MV_ERROR_FAILED,
                _("The job ended before it had judged its last case; try again."));
        return NULL;
    }
    if (check.findings.failures->len > 0 && !find_narrower(&check, &narrower, &has_narrower, error))
        return NULL;
    return mv_grade(&check.findings, has_narrower ? &narrower : NULL);
}
