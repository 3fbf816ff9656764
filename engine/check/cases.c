#include "engine/check/cases.h"

#include "algorithms/collectives.h"
#include "base/memory.h"

/* Past the size up to which libraries buffer a send within one host. */
enum { LONG_COUNT = 4099, PER_RANK = -1 };

typedef struct {
    int count;
    MvCheckType type;
    MvOp op;
    bool has_every_root;
} Variant;

static const Variant variants[] = {
    {1, MV_CHECK_INT, MV_OP_SUM, true},      {2, MV_CHECK_INT, MV_OP_SUM, false},
    {1, MV_CHECK_TEXT, MV_OP_CONCAT, true},  {3, MV_CHECK_DOUBLE, MV_OP_MAX, false},
    {5, MV_CHECK_INT, MV_OP_MIN, false},     {PER_RANK, MV_CHECK_INT, MV_OP_SUM, false},
    {19, MV_CHECK_DOUBLE, MV_OP_SUM, false}, {PER_RANK, MV_CHECK_TEXT, MV_OP_CONCAT, false},
    {0, MV_CHECK_INT, MV_OP_SUM, false},     {LONG_COUNT, MV_CHECK_INT, MV_OP_SUM, false},
};

enum { N_VARIANTS = sizeof variants / sizeof *variants };

static unsigned first_of(uint32_t set)
{
    return (unsigned)__builtin_ctz(set);
}

/* A type or operator that was ruled out gives way to one that was not. Strings go only with concat.
 */
static bool adapt(const MvCheckScope *scope, const Variant *variant, MvCase *tried)
{
    uint32_t numbers = scope->types & ~(1U << MV_CHECK_TEXT);
    uint32_t arithmetic = scope->ops & ~(1U << MV_OP_CONCAT);
    bool reduces = mv_collective_reduces(&mv_collectives[scope->collective]);
    bool allows_text =
        (scope->types >> MV_CHECK_TEXT & 1) != 0 && (scope->ops >> MV_OP_CONCAT & 1) != 0;

    if (scope->collective == MV_BARRIER)
        return variant == variants;
    if (variant->type == MV_CHECK_TEXT)
        return allows_text && (reduces || numbers == 0);
    if (numbers == 0 || (reduces && arithmetic == 0))
        return false;
    if ((numbers >> tried->type & 1) == 0)
        tried->type = (MvCheckType)first_of(numbers);
    if (reduces && (arithmetic >> tried->op & 1) == 0)
        tried->op = (MvOp)first_of(arithmetic);
    return true;
}

static size_t add_variant(const MvCheckScope *scope, const Variant *variant, int n_ranks,
                          MvCase *cases)
{
    bool is_rooted = mv_collective_is_rooted(&mv_collectives[scope->collective]);
    bool is_barrier = scope->collective == MV_BARRIER;
    int count = variant->count == PER_RANK ? 4 * n_ranks : variant->count;
    MvCase tried = {n_ranks,
                    -1,
                    is_barrier ? 0 : (uint32_t)count,
                    variant->type,
                    variant->op,
                    is_barrier || (variant->count == PER_RANK && variant->type != MV_CHECK_TEXT),
                    scope->uneven && variant->op == MV_OP_MIN,
                    MV_VARIANT_NONE};
    size_t n = 0;

    if ((scope->sizes >> (n_ranks - 1) & 1) == 0 || !adapt(scope, variant, &tried))
        return 0;
    for (int root = 0; root < (is_rooted ? n_ranks : 1); root++) {
        tried.root = is_rooted ? root : -1;
        if (variant->has_every_root || root == 0 || root == 2 * n_ranks / 3)
            cases[n++] = tried;
    }
    return n;
}

size_t mv_list_cases(const MvCheckScope *scope, MvCase **cases)
{
    size_t n = 0;

    *cases = mv_allocate((size_t)N_VARIANTS * MV_MAX_CHECKED_RANKS * MV_MAX_CHECKED_RANKS,
                         sizeof **cases);
    for (int n_ranks = 1; n_ranks <= MV_MAX_CHECKED_RANKS; n_ranks++)
        for (int i = 0; i + 1 < N_VARIANTS; i++)
            n += add_variant(scope, &variants[i], n_ranks, *cases + n);
    for (int n_ranks = 1; n_ranks <= MV_MAX_CHECKED_RANKS; n_ranks++)
        n += add_variant(scope, &variants[N_VARIANTS - 1], n_ranks, *cases + n);

    size_t small = 0;
    while (small < n && (*cases)[small].n_ranks < 3)
        small++;
    if (small < n && scope->collective != MV_BARRIER) {
        (*cases)[n] = (*cases)[small];
        (*cases)[n++].variant = MV_VARIANT_REPEATED;
    }
    if (n > 0 && (scope->collective == MV_SCATTER || scope->collective == MV_GATHER)) {
        (*cases)[n] = (*cases)[small < n ? small : n - 1];
        (*cases)[n++].variant = MV_VARIANT_TERSE;
    }
    return n;
}
