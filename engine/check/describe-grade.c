#include "engine/check/describe-grade.h"

#include <string.h>

#include "algorithms/collectives.h"
#include "analysis/text/describe-algorithm.h"
#include "base/text.h"

static void append_variant(GString *text, const MvFailure *failure)
{
    static const char *const words[] = {
        [MV_VARIANT_SCATTERED] = N_(", displacements in falling order"),
        [MV_VARIANT_UNBUFFERED] = N_(", no send buffered"),
        [MV_VARIANT_RISING] = N_(", the lowest rank's message arriving first"),
        [MV_VARIANT_FALLING] = N_(", the highest rank's message arriving first"),
        [MV_VARIANT_SHUFFLED] = N_(", messages arriving in a mixed order"),
    };
    MvCaseVariant variant = failure->tried.variant;

    if (variant < G_N_ELEMENTS(words) && words[variant] != NULL &&
        failure->rule != MV_RULE_PENDING_BUFFERS && failure->rule != MV_RULE_BUFFERING)
        g_string_append(text, _(words[variant]));
}

static bool holds_for_other_types_only(const MvGrade *grade)
{
    bool has_other = false;

    for (guint i = 0; i < grade->marks->len; i++) {
        const MvMark *mark = &g_array_index(grade->marks, MvMark, i);

        if (mark->aspect == MV_TERM_TYPE && mark->status == MV_HOLDS &&
            mark->number == MV_CHECK_INT)
            return false;
        has_other |= mark->aspect == MV_TERM_TYPE && mark->status == MV_HOLDS;
    }
    return has_other;
}

/* What is as plain as it can be goes without saying. */
char *mv_describe_check_failure(const MvGrade *grade, const MvFailure *failure)
{
    static const char *const types[MV_N_CHECK_TYPES] = {
        "MPI_INT",   "MPI_DOUBLE", N_("a derived type of 72 chars"),
        "MPI_FLOAT", "MPI_LONG",   N_("a derived type with a gap")};
    const MvCase *tried = &failure->tried;
    GString *text = g_string_new(NULL);

    g_string_printf(text, ngettext("%d rank", "%d ranks", (gulong)tried->n_ranks), tried->n_ranks);
    if (tried->root >= 0)
        g_string_append_printf(text, _(", root %d"), tried->root);
    if (tried->count != 1 && grade->contract.collective != MV_BARRIER)
        g_string_append_printf(text, _(", count %u"), tried->count);
    if ((tried->type != MV_CHECK_INT || holds_for_other_types_only(grade)) &&
        tried->op != MV_OP_CONCAT)
        g_string_append_printf(text, ", %s", _(types[tried->type]));
    if (tried->op != MV_OP_SUM)
        g_string_append_printf(text, ", %s", mv_op_names[tried->op]);
    if (tried->in_place)
        g_string_append(text, ", MPI_IN_PLACE");
    append_variant(text, failure);
    g_string_append_printf(text, ": %s", failure->text);
    if (failure->rule == MV_RULE_ORDER)
        mv_append_sentence(text, _("The same call works in another order of arrival, and MPI "
                                   "allows both."));
    else if (tried->op == MV_OP_CONCAT && failure->kind == MV_FAILURE_WRONG_RESULT)
        mv_append_sentence(text, _("The operator concat joins strings. It is not commutative, so "
                                   "MPI requires its operands in rank order."));
    return g_string_free(text, FALSE);
}

char *mv_describe_options(const MvContract *contract)
{
    MvContract standard = mv_standard_contract(contract->collective, contract->uneven);
    GString *text = g_string_new(NULL);

    for (MvTerm term = 0; term < MV_N_TERMS; term++) {
        g_autofree char *own = mv_contract_get(contract, term);
        g_autofree char *usual = mv_contract_get(&standard, term);

        if (term == MV_TERM_RANKS)
            standard.sizes = contract->sizes;
        if (!mv_contract_has(contract, term) || strcmp(own, usual) == 0)
            continue;
        if (term == MV_TERM_IN_PLACE)
            mv_append_sentence(text, "--no-in-place");
        else if (term == MV_TERM_RANKS)
            mv_append_sentence(text, "-n %s", own);
        else
            mv_append_sentence(text, "--%s %s", mv_term_names[term], own);
    }
    return g_string_free(text, FALSE);
}

/* The scorecard */

static const char *const aspect_titles[MV_N_ASPECTS] = {
    N_("Ranks"), N_("Root"), N_("Count"), N_("Type"), N_("Operator"), N_("In place"), N_("Safety")};

static const char *const rule_titles[MV_N_RULES] = {
    NULL,
    N_("needs no buffering"),
    N_("completes every message"),
    N_("leaves pending buffers alone"),
    N_("matches its datatypes"),
    N_("stays within its memory"),
    N_("works in any order of arrival"),
    N_("returns MPI_SUCCESS"),
};

static const char *const status_titles[] = {N_("not known"), N_("holds"), N_("FAILS")};

/* "1-4, 8", or "" if no mark has that status. */
static char *list_values(const MvGrade *grade, int aspect, MvStatus status)
{
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));

    for (guint i = 0; i < grade->marks->len; i++) {
        const MvMark *mark = &g_array_index(grade->marks, MvMark, i);
        int number = mark->number + (aspect == MV_TERM_RANKS);

        if (mark->aspect == aspect && mark->status == status) {
            g_array_append_val(numbers, number);
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "",
                                   aspect == MV_TERM_IN_PLACE ? "MPI_IN_PLACE" : mark->value);
        }
    }
    return aspect <= MV_TERM_ROOT && numbers->len > 0
               ? mv_list_ranks((const void *)numbers->data, (int)numbers->len, G_MAXSIZE)
               : g_strdup(list->str);
}

static int widest(const char *const *words, size_t n)
{
    glong width = 0;

    for (size_t i = 0; i < n; i++)
        width = MAX(width, g_utf8_strlen(_(words[i]), -1));
    return (int)width;
}

static void append_padded(GString *text, const char *word, int width)
{
    g_string_append_printf(text, "  %s%*s", word, width - (int)g_utf8_strlen(word, -1), "");
}

/* Only the first row of an aspect has its title. */
static void append_row(GString *text, const char **title, MvStatus status, const char *what)
{
    append_padded(g_string_append_c(text, '\n'), *title, widest(aspect_titles, MV_N_ASPECTS));
    append_padded(text, _(status_titles[status]), widest(status_titles, MV_FAILS + 1));
    g_string_append_printf(text, "  %s", what);
    *title = "";
}

static void append_scorecard(GString *text, const MvGrade *grade)
{
    static const MvStatus order[] = {MV_HOLDS, MV_FAILS, MV_NOT_TRIED};
    const char *title = NULL;

    g_string_append_c(text, '\n');
    for (int aspect = 0; aspect < MV_N_TERMS; aspect++) {
        title = _(aspect_titles[aspect]);
        for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
            g_autofree char *values = list_values(grade, aspect, order[i]);

            if (*values != '\0')
                append_row(text, &title, order[i], values);
        }
    }
    title = _(aspect_titles[MV_ASPECT_SAFETY]);
    for (guint i = 0; i < grade->marks->len; i++) {
        const MvMark *mark = &g_array_index(grade->marks, MvMark, i);

        if (mark->aspect == MV_ASPECT_SAFETY)
            append_row(text, &title, mark->status, _(rule_titles[mark->number]));
    }
}

static bool has_counts_per_rank(const MvContract *contract)
{
    for (int i = 0; i < contract->n_counts; i++)
        if (contract->counts[i].is_per_rank)
            return mv_contract_has(contract, MV_TERM_COUNT);
    return false;
}

static void append_contract(GString *text, const MvGrade *grade)
{
    g_autofree char *options = mv_describe_options(&grade->contract);

    if (*options == '\0')
        g_string_append(text, _("The contract is the MPI standard's, on contiguous types."));
    else
        g_string_append_printf(text, _("The contract is the MPI standard's, with “%s”."), options);
    if (has_counts_per_rank(&grade->contract))
        mv_append_sentence(text, _("In a count, p is the number of ranks."));
    if (grade->failures->len > 0 && grade->costs->len > 0 &&
        grade->contract.collective != MV_BARRIER)
        mv_append_sentence(text, _("Each row is judged where the other rows hold."));
    append_scorecard(text, grade);
}

/* The algorithm */

static void append_algorithm(GString *text, const MvGrade *grade)
{
    if (grade->failures->len > 0)
        mv_append_sentence(text, _("The rest is about the cases whose results are right."));
    if (mv_n_likeliest(grade->matches) > 1) {
        mv_append_likeliest(text, grade->matches, &mv_collectives[grade->contract.collective],
                            false);
        return;
    }
    if (grade->matches->len > 0) {
        g_autofree char *best = mv_describe_match(&g_array_index(grade->matches, MvMatch, 0));

        mv_append_sentence(text, _("It is the algorithm %s."), best);
        mv_append_other_matches(text, grade->matches);
        return;
    }
    if (grade->shape != NULL)
        mv_append_sentence(text, _("Its messages form %s."), grade->shape);
    mv_append_sentence(text, _("No algorithm of the catalogue fits every size that was tried."));
}

static void append_cost(GString *text, const MvGrade *grade)
{
    const MvSizeCost *cost = mv_largest_cost(grade);
    g_autofree char *bytes = mv_describe_bytes(cost->bytes);
    g_autofree char *fewest_bytes = mv_describe_bytes(grade->fewest_bytes.value);

    mv_append_sentence(text, ngettext("On %d rank", "On %d ranks", (gulong)cost->n_ranks),
                       cost->n_ranks);
    if (grade->contract.collective != MV_BARRIER)
        mv_append_sentence(text, _("with a count of %u"), cost->count);
    mv_append_sentence(text,
                       ngettext("it takes %llu step, one message at a time, and sends %s.",
                                "it takes %llu steps, one message at a time, and sends %s.",
                                cost->steps),
                       (unsigned long long)cost->steps, bytes);
    if (grade->fewest_steps.name != NULL && grade->contract.collective == MV_BARRIER)
        mv_append_sentence(text,
                           ngettext("The best known is %llu step (%s).",
                                    "The best known is %llu steps (%s).",
                                    grade->fewest_steps.value),
                           (unsigned long long)grade->fewest_steps.value, grade->fewest_steps.name);
    else if (grade->fewest_steps.name != NULL)
        mv_append_sentence(text,
                           ngettext("The best known are %llu step (%s) and %s (%s).",
                                    "The best known are %llu steps (%s) and %s (%s).",
                                    grade->fewest_steps.value),
                           (unsigned long long)grade->fewest_steps.value, grade->fewest_steps.name,
                           fewest_bytes, grade->fewest_bytes.name);
}

static GString *next_paragraph(GString *text)
{
    return g_string_append(text, "\n\n");
}

char *mv_describe_grade(const MvGrade *grade)
{
    GString *text = g_string_new(NULL);

    if (grade->failures->len == 0)
        g_string_printf(
            text, ngettext("%s passed its %zu case.", "%s passed all %zu cases.", grade->n_cases),
            grade->function, grade->n_cases);
    else
        g_string_printf(text, _("%s failed."), grade->function);
    for (guint i = 0; i < grade->failures->len; i++) {
        g_autofree char *failure =
            mv_describe_check_failure(grade, &g_array_index(grade->failures, MvFailure, i));

        g_string_append(next_paragraph(text), failure);
    }
    if (grade->narrower_options != NULL)
        g_string_append_printf(next_paragraph(text),
                               _("It is right for a narrower contract. It passes with these "
                                 "options:\n\n  %s"),
                               grade->narrower_options);
    append_contract(next_paragraph(text), grade);
    if (grade->costs->len > 0 && mv_largest_cost(grade)->n_ranks > 1 + (grade->failures->len > 0)) {
        append_algorithm(next_paragraph(text), grade);
        append_cost(text, grade);
    }
    for (guint i = 0; i < grade->remarks->len; i++)
        g_string_append_printf(next_paragraph(text), "%s %s", _("Remark:"),
                               (char *)grade->remarks->pdata[i]);
    return g_string_free(text, FALSE);
}
