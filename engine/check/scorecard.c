#include "engine/check/scorecard.h"

enum { N_VALUES = 64, FEWEST_USEFUL_RANKS = 3 };

static const char *const rule_names[MV_N_RULES] = {
    NULL,        "buffering", "completion", "pending-buffers",
    "datatypes", "memory",    "order",      "return-code",
};

const char *mv_aspect_name(int aspect)
{
    return aspect == MV_ASPECT_SAFETY ? "safety" : mv_term_names[aspect];
}

static uint64_t bit(int number)
{
    return UINT64_C(1) << number;
}

static int value_of(const MvContract *contract, const MvCase *tried, MvTerm term)
{
    int place = 0;

    while (term == MV_TERM_COUNT && place + 1 < contract->n_counts &&
           !mv_same_count(contract->counts[place], tried->asked_count))
        place++;
    return (int[]){tried->n_ranks - 1, MAX(tried->root, 0), place,
                   (int)tried->type,   (int)tried->op,      tried->in_place}[term];
}

static MvScope whole_scope(const MvContract *contract)
{
    uint64_t ranks = UINT64_MAX >> __builtin_clzll(contract->sizes);

    return (MvScope){{contract->sizes, contract->roots & ranks, bit(contract->n_counts) - 1,
                      contract->types, contract->ops, contract->in_place ? 3 : 1}};
}

uint32_t mv_terms_outside(const MvContract *contract, const MvScope *scope, const MvCase *tried)
{
    uint32_t terms = 0;

    for (MvTerm term = 0; term < MV_N_TERMS && !scope->is_empty; term++)
        if ((scope->values[term] & bit(value_of(contract, tried, term))) == 0 &&
            mv_contract_has(contract, term))
            terms |= 1U << term;
    return terms;
}

typedef struct {
    int n_failed[MV_N_TERMS][N_VALUES];
    int n_passed[MV_N_TERMS][N_VALUES];
    int n_all_failed;
    int n_telling_passes;
} Tally;

/* Almost any code passes on one rank or with no data. Such a pass speaks only for those values. */
static bool speaks_for(const MvContract *contract, const MvCase *tried, MvTerm term)
{
    return (tried->n_ranks > 1 || term == MV_TERM_RANKS || contract->sizes == 1) &&
           (tried->count > 0 || term == MV_TERM_COUNT || contract->collective == MV_BARRIER ||
            contract->n_counts == 1);
}

/* A variant is tried on one count, and perhaps on one type. Its failure stands for the others too.
 */
static uint32_t blameless_terms(const MvOutcome *outcome)
{
    if (!outcome->fails_by_variant ||
        (outcome->is_wrong && outcome->tried.variant != MV_VARIANT_SCATTERED))
        return 0;
    if (mv_case_has_set_order(&outcome->tried)) /* Only 2 ranks hold their sends back for long. */
        return outcome->tried.n_ranks == 2 ? UINT32_MAX : 1U << MV_TERM_COUNT;
    return 1U << MV_TERM_COUNT | 1U << MV_TERM_TYPE | 1U << MV_TERM_OP;
}

/* Counts the cases that lie outside the scope in no term but those of `free_terms`. */
static Tally count_cases(const MvFindings *findings, const MvScope *scope, uint32_t free_terms,
                         bool only_results)
{
    const MvContract *contract = &findings->contract;
    Tally tally = {};

    for (guint i = 0; i < findings->outcomes->len; i++) {
        const MvOutcome *outcome = &g_array_index(findings->outcomes, MvOutcome, i);
        bool has_failed = only_results ? outcome->is_wrong : outcome->has_failed;
        uint32_t blameless = has_failed ? blameless_terms(outcome) : 0;

        if ((mv_terms_outside(contract, scope, &outcome->tried) & ~free_terms & ~blameless) != 0 ||
            mv_case_earns_only_a_remark(&outcome->tried))
            continue;
        tally.n_all_failed += has_failed;
        tally.n_telling_passes += !has_failed && speaks_for(contract, &outcome->tried, MV_TERM_OP);
        for (MvTerm term = 0; term < MV_N_TERMS; term++) {
            int value = value_of(contract, &outcome->tried, term);

            tally.n_failed[term][value] += has_failed && (blameless >> term & 1) == 0;
            tally.n_passed[term][value] +=
                !has_failed && speaks_for(contract, &outcome->tried, term);
        }
    }
    return tally;
}

/* Takes out the value whose cases fail most often. Returns false if none can go. */
static bool remove_worst(MvScope *scope, const Tally *tally)
{
    double worst = 0;
    uint64_t *set = NULL;
    int chosen = 0;

    for (MvTerm term = 0; term < MV_N_TERMS; term++) {
        for (int value = term == MV_TERM_IN_PLACE; value < N_VALUES; value++) {
            double n_failed = tally->n_failed[term][value];
            double badness = n_failed / fmax(n_failed + tally->n_passed[term][value], 1) +
                             n_failed / MV_MAX_CASES / 100;

            if (badness > worst && (scope->values[term] & bit(value)) != 0 &&
                scope->values[term] != bit(value)) {
                worst = badness;
                set = &scope->values[term];
                chosen = value;
            }
        }
    }
    if (set != NULL)
        *set &= ~bit(chosen);
    return set != NULL;
}

/* A value may have been blamed for the failures of another, which has gone since. */
static void restore_innocent(MvScope *scope, const MvFindings *findings, bool only_results)
{
    MvScope whole = whole_scope(&findings->contract);

    for (MvTerm term = 0; term < MV_N_TERMS; term++) {
        Tally tally = count_cases(findings, scope, 1U << term, only_results);

        for (int value = 0; value < N_VALUES; value++)
            if (tally.n_failed[term][value] == 0)
                scope->values[term] |= whole.values[term] & bit(value);
    }
}

MvScope mv_find_working_scope(const MvFindings *findings, bool only_results)
{
    MvScope scope = whole_scope(&findings->contract);
    Tally tally = count_cases(findings, &scope, 0, only_results);

    while (tally.n_all_failed > 0 && remove_worst(&scope, &tally))
        tally = count_cases(findings, &scope, 0, only_results);
    if (tally.n_all_failed == 0)
        restore_innocent(&scope, findings, only_results);
    tally = count_cases(findings, &scope, 0, only_results);
    scope.is_empty = tally.n_all_failed > 0 || tally.n_telling_passes == 0;
    return scope;
}

/* Leaves out a type that has lost all its operators, and the other way round. */
static void drop_unpaired(MvContract *contract)
{
    uint32_t types = 0;
    uint32_t ops = 0;

    for (MvCheckType type = 0; type < MV_N_CHECK_TYPES; type++) {
        for (MvOp op = 0; op < MV_N_OPS; op++) {
            if ((contract->types >> type & contract->ops >> op & 1) != 0 &&
                mv_type_goes_with(type, op)) {
                types |= 1U << type;
                ops |= 1U << op;
            }
        }
    }
    contract->types = types;
    contract->ops = ops;
}

bool mv_narrow_contract(const MvContract *whole, const MvScope *scope, MvContract *narrower)
{
    uint64_t ranks = UINT64_MAX >> __builtin_clzll(scope->values[MV_TERM_RANKS]);

    *narrower = *whole;
    narrower->sizes = scope->values[MV_TERM_RANKS];
    if (scope->values[MV_TERM_ROOT] != whole_scope(whole).values[MV_TERM_ROOT] &&
        (scope->values[MV_TERM_ROOT] & ranks) != (whole->roots & ranks))
        narrower->roots = scope->values[MV_TERM_ROOT];
    narrower->n_counts = 0;
    for (int i = 0; i < whole->n_counts; i++)
        if ((scope->values[MV_TERM_COUNT] & bit(i)) != 0)
            narrower->counts[narrower->n_counts++] = whole->counts[i];
    narrower->types = (uint32_t)scope->values[MV_TERM_TYPE];
    narrower->ops = (uint32_t)scope->values[MV_TERM_OP];
    narrower->in_place = (scope->values[MV_TERM_IN_PLACE] & bit(true)) != 0;
    if (mv_contract_has(whole, MV_TERM_OP))
        drop_unpaired(narrower);
    return !scope->is_empty && narrower->types != 1U << MV_CHECK_TEXT &&
           mv_contract_validate(narrower, NULL) &&
           g_bit_storage(narrower->sizes) >= MIN(FEWEST_USEFUL_RANKS, g_bit_storage(whole->sizes));
}

static char *name_value(const MvContract *contract, MvTerm term, int value)
{
    MvContract one = {.sizes = term == MV_TERM_RANKS ? bit(value) : UINT64_MAX,
                      .roots = bit(value),
                      .counts = {contract->counts[value % MV_MAX_CHECKED_COUNTS]},
                      .n_counts = 1,
                      .types = (uint32_t)bit(value),
                      .ops = (uint32_t)bit(value),
                      .in_place = value != 0};

    return mv_contract_get(&one, term);
}

static MvStatus status_of(const Tally *tally, MvTerm term, int value)
{
    return tally->n_failed[term][value] > 0   ? MV_FAILS
           : tally->n_passed[term][value] > 0 ? MV_HOLDS
                                              : MV_NOT_TRIED;
}

/* A value is judged where the other terms hold, so that one fault does not spoil every row. */
static void mark_term(GArray *marks, const MvFindings *findings, const MvScope *working,
                      MvTerm term)
{
    MvContract asked = findings->contract;
    Tally near = count_cases(findings, working, 1U << term, true);
    Tally all = count_cases(findings, working, UINT32_MAX, true);

    if (mv_contract_has(&asked, MV_TERM_OP))
        drop_unpaired(&asked);
    for (int value = term == MV_TERM_IN_PLACE; value < N_VALUES; value++) {
        MvMark mark = {(int)term, value, NULL, status_of(&near, term, value)};

        if ((whole_scope(&asked).values[term] & bit(value)) == 0)
            continue;
        if (mark.status == MV_NOT_TRIED && (term == MV_TERM_TYPE || term == MV_TERM_OP))
            mark.status = status_of(&all, term, value);
        mark.value = name_value(&asked, term, value);
        g_array_append_val(marks, mark);
    }
}

/* A rule can be seen to hold only in calls that came to an end. */
static void mark_safety(GArray *marks, const MvScope *working, const GArray *failures)
{
    for (MvRule rule = MV_NO_RULE + 1; rule < MV_N_RULES; rule++) {
        MvMark mark = {MV_ASPECT_SAFETY, (int)rule, g_strdup(rule_names[rule]),
                       working->is_empty ? MV_NOT_TRIED : MV_HOLDS};

        for (guint i = 0; i < failures->len; i++)
            if (g_array_index(failures, MvFailure, i).rule == rule)
                mark.status = MV_FAILS;
        g_array_append_val(marks, mark);
    }
}

static void clear_mark(void *mark)
{
    g_free(((MvMark *)mark)->value);
}

GArray *mv_mark(const MvFindings *findings, const MvScope *working, const GArray *failures)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(MvMark));

    g_array_set_clear_func(marks, clear_mark);
    for (MvTerm term = 0; term < MV_N_TERMS; term++)
        if (mv_contract_has(&findings->contract, term))
            mark_term(marks, findings, working, term);
    mark_safety(marks, working, failures);
    return marks;
}

MvStatus mv_grade_status(const MvGrade *grade, int aspect)
{
    int n[MV_FAILS + 1] = {};

    for (guint i = 0; i < grade->marks->len; i++) {
        const MvMark *mark = &g_array_index(grade->marks, MvMark, i);

        n[mark->status] += mark->aspect == aspect;
    }
    return n[MV_FAILS] > 0                           ? MV_FAILS
           : n[MV_HOLDS] > 0 && n[MV_NOT_TRIED] == 0 ? MV_HOLDS
                                                     : MV_NOT_TRIED;
}
