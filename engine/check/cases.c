/* Most cases differ from the plainest one in one term, so a failure points to its cause. Small
 * sizes cost little, and there the terms are also combined. */
#include "engine/check/cases.h"

#include <stdlib.h>

enum { SMALL = 4, MEDIUM = 6, TYPICAL_PER_RANK = 4 };

typedef struct {
    MvCheckType type;
    MvOp op;
} Pair;

typedef struct {
    const MvContract *contract;
    MvCase *cases;
    size_t n_cases;
    Pair pairs[(int)MV_N_CHECK_TYPES * (int)MV_N_OPS];
    int n_pairs;
    MvCheckCount first_count;
    MvCheckCount typical_count;

    /* Of the size in hand. */
    int n_ranks;
    int n_smaller; /* sizes above 1 that came before it */
    int roots[MV_MAX_CHECKED_RANKS];
    int n_roots;
} Plan;

static void list_pairs(Plan *plan)
{
    const MvContract *contract = plan->contract;
    bool reduces = mv_contract_has(contract, MV_TERM_OP);
    uint32_t ops = reduces ? contract->ops : 1U << MV_OP_SUM;

    for (MvOp op = 0; op < MV_N_OPS; op++)
        for (MvCheckType type = 0; type < MV_N_CHECK_TYPES; type++)
            if ((contract->types >> type & ops >> op & 1) != 0 &&
                (!reduces || mv_type_goes_with(type, op)))
                plan->pairs[plan->n_pairs++] = (Pair){type, op};
}

/* How far a count is from `wanted` elements, on 8 ranks. No data at all shows nothing. */
static int64_t distance(MvCheckCount count, int64_t wanted)
{
    return count.number == 0 ? INT64_MAX
                             : llabs((int64_t)count.number * (count.is_per_rank ? 8 : 1) - wanted);
}

static MvCheckCount nearest_count(const MvContract *contract, int64_t wanted)
{
    MvCheckCount best = contract->counts[0];

    for (int i = 1; i < contract->n_counts; i++)
        if (distance(contract->counts[i], wanted) < distance(best, wanted))
            best = contract->counts[i];
    return best;
}

static MvCase plain_case(const Plan *plan, MvTier tier, MvCheckCount count, int root)
{
    return (MvCase){.n_ranks = plan->n_ranks,
                    .root = root,
                    .count = count.number * (uint32_t)(count.is_per_rank ? plan->n_ranks : 1),
                    .asked_count = count,
                    .type = plan->pairs[0].type,
                    .op = plan->pairs[0].op,
                    .tier = tier};
}

static void add(Plan *plan, MvCase tried)
{
    if (plan->n_cases < MV_MAX_CASES)
        plan->cases[plan->n_cases++] = tried;
}

static int other_root(const Plan *plan)
{
    return plan->roots[2 * plan->n_roots / 3];
}

static bool is_small(const Plan *plan)
{
    return plan->n_ranks <= SMALL || plan->n_smaller == 0;
}

/* With every root on a small size. Otherwise the first root and another take turns. */
static void add_with_roots(Plan *plan, MvCase tried, bool has_all)
{
    uint32_t turn = (uint32_t)tried.n_ranks / 2 + tried.asked_count.number + tried.op;

    for (int i = 0; i < (has_all ? plan->n_roots : 1); i++) {
        tried.root = has_all || turn % 2 == 0 ? plan->roots[i] : other_root(plan);
        add(plan, tried);
    }
}

static void add_counts(Plan *plan)
{
    const MvContract *contract = plan->contract;

    for (int i = 0; i < plan->n_roots; i++) {
        MvCase tried = plain_case(plan, i == 0 ? MV_TIER_PLAIN : MV_TIER_ROOT, plan->first_count,
                                  plan->roots[i]);

        tried.is_typical = i == 0 && mv_same_count(plan->first_count, plan->typical_count);
        add(plan, tried);
    }
    for (int i = 0; i < contract->n_counts; i++) {
        MvCase tried = plain_case(plan, MV_TIER_COUNT, contract->counts[i], plan->roots[0]);

        if (mv_same_count(tried.asked_count, plan->first_count))
            continue;
        tried.is_typical = mv_same_count(tried.asked_count, plan->typical_count);
        if (tried.asked_count.is_per_rank || tried.is_typical)
            add(plan, tried);
        else
            add_with_roots(plan, tried, is_small(plan));
    }
}

static void add_pair(Plan *plan, Pair pair, bool in_place)
{
    MvTier tier = in_place                  ? MV_TIER_IN_PLACE
                  : pair.op == MV_OP_CONCAT ? MV_TIER_CONCAT
                                            : MV_TIER_TYPE;
    bool has_two_counts = is_small(plan) && !mv_same_count(plan->first_count, plan->typical_count);

    for (int i = !has_two_counts; i < 2; i++) {
        MvCase tried = plain_case(plan, tier, i == 0 ? plan->first_count : plan->typical_count, 0);

        tried.type = pair.type;
        tried.op = pair.op;
        tried.in_place = in_place;
        add_with_roots(plan, tried,
                       is_small(plan) || (pair.op == MV_OP_CONCAT && plan->n_ranks <= MEDIUM));
    }
}

/* Larger sizes share the arithmetic between them. Only concat can show the order of operands. */
static void add_pairs(Plan *plan)
{
    const MvContract *contract = plan->contract;
    bool in_place = contract->in_place && mv_contract_has(contract, MV_TERM_IN_PLACE);

    for (int i = 0; i < plan->n_pairs; i++) {
        bool is_concat = plan->pairs[i].op == MV_OP_CONCAT;

        if (i > 0 && (is_small(plan) || is_concat || (i + plan->n_ranks) % 3 == 0))
            add_pair(plan, plan->pairs[i], false);
        if (in_place && (i == 0 || (is_concat && plan->n_ranks <= MEDIUM)))
            add_pair(plan, plan->pairs[i], true);
    }
}

static void add_variant(Plan *plan, MvCaseVariant variant, MvCheckCount count, bool has_all_roots)
{
    MvCase tried = plain_case(plan, MV_TIER_SAFETY, count, 0);

    tried.variant = variant;
    add_with_roots(plan, tried, has_all_roots);
}

static void add_orders(Plan *plan, Pair pair)
{
    static const MvCaseVariant orders[] = {MV_VARIANT_FALLING, MV_VARIANT_RISING,
                                           MV_VARIANT_SHUFFLED, MV_VARIANT_SHUFFLED};
    int n_orders = plan->n_ranks <= MEDIUM || is_small(plan) ? 4 : 1;

    for (int i = 0; i < n_orders; i++) {
        MvCase tried = plain_case(plan, pair.op == MV_OP_CONCAT ? MV_TIER_CONCAT : MV_TIER_SAFETY,
                                  plan->first_count, 0);

        tried.type = pair.type;
        tried.op = pair.op;
        tried.variant = orders[i];
        tried.seed = i;
        tried.needs_choice = i > 0 || plan->n_ranks > SMALL;
        add_with_roots(plan, tried, is_small(plan));
    }
}

static void add_safety(Plan *plan)
{
    add_variant(plan, MV_VARIANT_UNBUFFERED, plan->typical_count, is_small(plan));
    if (plan->contract->uneven)
        add_variant(plan, MV_VARIANT_SCATTERED, plan->typical_count, is_small(plan));
    for (int i = 0; i < plan->n_pairs && plan->n_ranks > 1; i++)
        if (i == 0 || plan->pairs[i].op == MV_OP_CONCAT)
            add_orders(plan, plan->pairs[i]);
}

static void add_barrier(Plan *plan)
{
    MvCase tried = plain_case(plan, MV_TIER_PLAIN, plan->first_count, -1);

    tried.is_typical = true;
    add(plan, tried);
    tried.is_typical = false;
    tried.variant = MV_VARIANT_LATE;
    tried.needs_choice = true;
    for (tried.seed = 0; tried.seed < plan->n_ranks && plan->n_ranks > 1; tried.seed++)
        add(plan, tried);
}

static void add_remarkable(Plan *plan)
{
    MvCollectiveId collective = plan->contract->collective;

    if (collective != MV_BARRIER)
        add_variant(plan, MV_VARIANT_REPEATED, plan->first_count, true);
    if (collective == MV_SCATTER || collective == MV_GATHER)
        add_variant(plan, MV_VARIANT_TERSE, plan->first_count, false);
}

static void list_roots(Plan *plan)
{
    bool is_rooted = mv_contract_has(plan->contract, MV_TERM_ROOT);

    plan->n_roots = 0;
    for (int root = 0; root < (is_rooted ? plan->n_ranks : 1); root++)
        if (!is_rooted || (plan->contract->roots >> root & 1) != 0)
            plan->roots[plan->n_roots++] = is_rooted ? root : -1;
}

size_t mv_list_cases(const MvContract *contract, MvCase cases[static MV_MAX_CASES])
{
    Plan plan = {.contract = contract, .cases = cases};
    bool has_remarkable = false;

    list_pairs(&plan);
    if (contract->collective != MV_BARRIER) {
        plan.first_count = nearest_count(contract, 1);
        plan.typical_count = nearest_count(contract, INT64_C(8) * TYPICAL_PER_RANK);
    }
    for (plan.n_ranks = 1; plan.n_ranks <= MV_MAX_CHECKED_RANKS; plan.n_ranks++) {
        list_roots(&plan);
        if ((contract->sizes >> (plan.n_ranks - 1) & 1) == 0 || plan.n_roots == 0)
            continue;
        if (contract->collective == MV_BARRIER) {
            add_barrier(&plan);
        } else {
            add_counts(&plan);
            add_pairs(&plan);
        }
        add_safety(&plan);
        if (plan.n_ranks >= 3 && !has_remarkable)
            add_remarkable(&plan);
        has_remarkable = plan.n_ranks >= 3;
        plan.n_smaller += plan.n_ranks > 1;
    }
    return plan.n_cases;
}
