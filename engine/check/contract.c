#include "engine/check/contract.h"

#include <glib.h>
#include <string.h>

#include "algorithms/collectives.h"
#include "base/names.h"

const char *const mv_check_type_names[MV_N_CHECK_TYPES] = {"int",   "double", "string",
                                                           "float", "long",   "gaps"};
const char *const mv_term_names[MV_N_TERMS] = {"ranks", "root", "count", "type", "op", "in-place"};

constexpr uint32_t ALL_OPS =
    1U << MV_OP_SUM | 1U << MV_OP_MIN | 1U << MV_OP_MAX | 1U << MV_OP_CONCAT;

/* The last count is past the size up to which libraries buffer a send within one host. */
MvContract mv_standard_contract(MvCollectiveId collective, bool uneven)
{
    return (MvContract){
        .collective = collective,
        .uneven = uneven,
        .sizes = 0xffff,
        .roots = UINT64_MAX,
        .counts = {{1}, {0}, {2}, {19}, {1, true}, {4, true}, {4099}},
        .n_counts = 7,
        .types = 1U << MV_CHECK_INT | 1U << MV_CHECK_DOUBLE | 1U << MV_CHECK_TEXT,
        .ops = ALL_OPS,
        .in_place = true,
    };
}

bool mv_contract_has(const MvContract *contract, MvTerm term)
{
    const MvCollective *collective = &mv_collectives[contract->collective];

    if (term == MV_TERM_ROOT)
        return mv_collective_is_rooted(collective);
    if (term == MV_TERM_OP)
        return mv_collective_reduces(collective);
    if (term == MV_TERM_IN_PLACE && contract->collective == MV_BROADCAST)
        return false;
    return term == MV_TERM_RANKS || contract->collective != MV_BARRIER;
}

/* "1-4" or "8". Bit 0 stands for `lowest`. */
static bool add_range(const char *what, const char *typed, int lowest, uint64_t *set,
                      GError **error)
{
    g_auto(GStrv) ends = g_strsplit(*typed != '\0' ? typed : "none", "-", 2);
    int highest = lowest + MV_MAX_CHECKED_RANKS - 1;
    int64_t first = 0;
    int64_t last = 0;

    if (!mv_parse_whole(what, g_strstrip(ends[0]), lowest, highest, &first, error) ||
        !mv_parse_whole(what, g_strstrip(ends[ends[1] != NULL]), first, highest, &last, error))
        return false;
    for (; first <= last; first++)
        *set |= UINT64_C(1) << (first - lowest);
    return true;
}

static bool add_count(MvContract *contract, char *typed, GError **error)
{
    bool is_per_rank = g_str_has_suffix(typed, "p");
    int most = MV_MAX_CHECKED_COUNT / (is_per_rank ? MV_MAX_CHECKED_RANKS : 1);
    int64_t number = 1;

    if (contract->n_counts == MV_MAX_CHECKED_COUNTS)
        return mv_fail(error, MV_ERROR_INPUT, _("Give at most %d counts."), MV_MAX_CHECKED_COUNTS);
    if (is_per_rank)
        typed[strlen(typed) - 1] = '\0';
    if ((!is_per_rank || *typed != '\0') &&
        !mv_parse_whole(_("The count"), typed, is_per_rank, most, &number, error))
        return false;
    contract->counts[contract->n_counts++] = (MvCheckCount){(uint32_t)number, is_per_rank};
    return true;
}

static bool add_name(const char *what, const char *typed, const char *const *names,
                     uint32_t allowed, uint32_t *set, GError **error)
{
    const char *choices[32];
    uint32_t bits[32];
    int n = 0;

    for (int bit = 0; bit < 32; bit++) {
        if ((allowed >> bit & 1) != 0) {
            choices[n] = names[bit];
            bits[n++] = 1U << bit;
        }
    }

    int index = mv_name_choose(what, typed, choices, n, error);
    *set |= index >= 0 ? bits[index] : 0;
    return index >= 0;
}

static bool add_item(MvContract *contract, MvTerm term, char *typed, GError **error)
{
    switch (term) {
    case MV_TERM_RANKS:
        return add_range(_("The number of ranks"), typed, 1, &contract->sizes, error);
    case MV_TERM_ROOT:
        return add_range(_("The root"), typed, 0, &contract->roots, error);
    case MV_TERM_COUNT:
        return add_count(contract, typed, error);
    case MV_TERM_TYPE:
        return add_name(_("type"), typed, mv_check_type_names, (1U << MV_N_CHECK_TYPES) - 1,
                        &contract->types, error);
    default:
        return add_name(_("operation"), typed, mv_op_names, ALL_OPS, &contract->ops, error);
    }
}

static bool set_in_place(MvContract *contract, const char *typed, GError **error)
{
    static const char *const answers[] = {"no", "yes", "false", "true"};
    int index = mv_name_choose(_("answer"), typed, answers, G_N_ELEMENTS(answers), error);

    contract->in_place = index % 2 != 0;
    return index >= 0;
}

bool mv_contract_set(MvContract *contract, MvTerm term, const char *typed, GError **error)
{
    if (typed == NULL)
        return true;
    if (term == MV_TERM_IN_PLACE)
        return set_in_place(contract, typed, error);

    g_auto(GStrv) items = g_strsplit_set(*typed != '\0' ? typed : "none", ",;", -1);
    contract->sizes *= term != MV_TERM_RANKS;
    contract->roots *= term != MV_TERM_ROOT;
    contract->n_counts *= term != MV_TERM_COUNT;
    contract->types *= term != MV_TERM_TYPE;
    contract->ops *= term != MV_TERM_OP;
    for (char **item = items; *item != NULL; item++) {
        bool ends_key_file_list = item > items && item[1] == NULL && **item == '\0';

        if (!ends_key_file_list && !add_item(contract, term, g_strstrip(*item), error))
            return false;
    }
    return true;
}

static void append_ranges(GString *text, uint64_t set, int lowest)
{
    for (int first = 0; first < MV_MAX_CHECKED_RANKS; first++) {
        int last = first;

        if ((set >> first & 1) == 0)
            continue;
        while (last + 1 < MV_MAX_CHECKED_RANKS && (set >> (last + 1) & 1) != 0)
            last++;
        g_string_append_printf(text, ",%d", first + lowest);
        if (last > first + 1) {
            g_string_append_printf(text, "-%d", last + lowest);
            first = last;
        }
    }
}

static void append_names(GString *text, uint32_t set, const char *const *names)
{
    for (int bit = 0; bit < 32; bit++)
        if ((set >> bit & 1) != 0)
            g_string_append_printf(text, ",%s", names[bit]);
}

static void append_counts(GString *text, const MvContract *contract)
{
    for (const MvCheckCount *it = contract->counts; it < contract->counts + contract->n_counts;
         it++) {
        if (it->is_per_rank && it->number == 1)
            g_string_append(text, ",p");
        else
            g_string_append_printf(text, ",%u%s", it->number, it->is_per_rank ? "p" : "");
    }
}

char *mv_contract_get(const MvContract *contract, MvTerm term)
{
    GString *text = g_string_new(NULL);
    uint64_t all_ranks = contract->sizes != 0 ? UINT64_MAX >> __builtin_clzll(contract->sizes) : 0;

    if (term == MV_TERM_RANKS)
        append_ranges(text, contract->sizes, 1);
    else if (term == MV_TERM_ROOT)
        append_ranges(text, contract->roots & all_ranks, 0);
    else if (term == MV_TERM_COUNT)
        append_counts(text, contract);
    else if (term == MV_TERM_TYPE)
        append_names(text, contract->types, mv_check_type_names);
    else if (term == MV_TERM_OP)
        append_names(text, contract->ops, mv_op_names);
    else
        g_string_append(text, contract->in_place ? ",yes" : ",no");
    return g_string_free(g_string_erase(text, 0, text->len > 0), FALSE);
}

bool mv_type_goes_with(MvCheckType type, MvOp op)
{
    if (type == MV_CHECK_GAPS)
        return op == MV_OP_SUM;
    return (type == MV_CHECK_TEXT) == (op == MV_OP_CONCAT);
}

bool mv_contract_validate(const MvContract *contract, GError **error)
{
    bool has_pair = !mv_contract_has(contract, MV_TERM_OP);

    for (int type = 0; type < MV_N_CHECK_TYPES; type++)
        for (int op = 0; op < MV_N_OPS; op++)
            has_pair |= (contract->types >> type & contract->ops >> op & 1) != 0 &&
                        mv_type_goes_with((MvCheckType)type, (MvOp)op);
    if (!has_pair)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("No case has those types and operators; strings go with concat, gaps "
                         "with sum, and numbers with all but concat."));
    if (mv_contract_has(contract, MV_TERM_ROOT) &&
        (contract->roots & UINT64_MAX >> __builtin_clzll(contract->sizes)) == 0)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("No case has that root; it must be less than the number of ranks."));
    return true;
}
