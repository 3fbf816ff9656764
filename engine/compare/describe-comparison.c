/* A comparison in sentences. */
#include "engine/compare/describe-comparison.h"
#include "base/text.h"
#include "engine/compare/table.h"

/* Times whose interquartile range is more than this part of their median rank nothing. */
constexpr double NOISY = 0.25;

char *mv_describe_comparison(const MvComparison *comparison)
{
    GString *text = g_string_new(_(comparison->collective->title));

    mv_append_sentence(text, ngettext("on %d rank", "on %d ranks", (gulong)comparison->n_ranks),
                       comparison->n_ranks);
    if ((comparison->collective->choices & MV_TAKES(COUNT)) != 0 &&
        comparison->choices.text[MV_CHOICE_COUNTS] == NULL)
        g_string_append_printf(text, _(", count %u"), comparison->count);
    return g_string_free(text, FALSE);
}

static double own_time(const MvComparison *comparison, const MvContender *contender)
{
    return mv_table_number(comparison, contender,
                           comparison->is_measured ? MV_COLUMN_MEASURED : MV_COLUMN_TIME);
}

static const MvContender *find_winner(const MvComparison *comparison)
{
    const MvContender *best = mv_contender(comparison, 0);

    for (guint i = 1; i < comparison->contenders->len; i++)
        if (own_time(comparison, mv_contender(comparison, i)) < own_time(comparison, best) ||
            isnan(own_time(comparison, best)))
            best = mv_contender(comparison, i);
    return best;
}

bool mv_ranking_is_sound(const MvComparison *comparison, GString *why)
{
    guint n_noisy = 0;
    guint n = 0;

    for (guint i = 0; i < comparison->contenders->len; i++) {
        const MvContender *contender = mv_contender(comparison, i);

        for (guint k = 0; k < comparison->n_points; k++) {
            n += isnan(contender->measured[k]) ? 0U : 1U;
            n_noisy += contender->spread[k] > NOISY * contender->measured[k];
        }
    }
    if (comparison->shared_cores)
        mv_append_sentence(why,
                           _("Ranks shared cores, so the times are mostly waits for a core, and "
                             "neither the ranking nor the fit means anything; use no more ranks "
                             "than cores."));
    else if (4 * n_noisy > n)
        mv_append_sentence(why,
                           _("%u of the %u times vary by more than a quarter, so the ranking "
                             "means little; measure on an idle machine."),
                           n_noisy, n);
    return !comparison->shared_cores && 4 * n_noisy <= n;
}

/* Measured times that differ by less than their spread are a tie. */
static void append_winners(GString *text, const MvComparison *comparison)
{
    const MvContender *best = find_winner(comparison);
    g_autofree char *time = mv_describe_compared_time(comparison, own_time(comparison, best));
    g_autoptr(GString) ties = g_string_new(NULL);

    for (guint i = 0; i < comparison->contenders->len; i++) {
        const MvContender *other = mv_contender(comparison, i);
        double margin = comparison->is_measured ? fmax(best->spread[comparison->own_point],
                                                       other->spread[comparison->own_point])
                                                : 1e-9 * best->totals.time;

        if (other != best && own_time(comparison, other) <= own_time(comparison, best) + margin)
            g_string_append_printf(ties, "%s%s", ties->len > 0 ? "; " : "",
                                   mv_contender_title(other));
    }
    mv_append_sentence(text, _("The fastest here is %s, at %s."), mv_contender_title(best), time);
    if (ties->len > 0)
        mv_append_sentence(
            text, comparison->is_measured ? _("Within the noise of that: %s.") : _("As fast: %s."),
            ties->str);
}

/* Of all pairs, these matter: who takes the lead, and who passes the first algorithm. */
static bool is_notable(const MvComparison *comparison, const MvCrossover *crossover)
{
    return crossover->takes_lead || crossover->below == mv_contender(comparison, 0) ||
           crossover->above == mv_contender(comparison, 0);
}

static void append_crossovers(GString *text, const MvComparison *comparison)
{
    bool over_count = comparison->axis == MV_OVER_COUNT;
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < comparison->crossovers->len; i++) {
        const MvCrossover *crossover = &g_array_index(comparison->crossovers, MvCrossover, i);
        const char *name = mv_contender_title(crossover->above);

        if (!is_notable(comparison, crossover) ||
            !g_hash_table_add(told, g_strdup_printf("%s %.6g", name, crossover->at)))
            continue;
        g_string_append_c(text, '\n');
        mv_append_sentence(text,
                           over_count ? _("Above a count of %.6g, the model has %s faster than %s.")
                                      : _("From %.6g ranks, the model has %s faster than %s."),
                           crossover->at, name, mv_contender_title(crossover->below));
        if (crossover->takes_lead)
            mv_append_sentence(text, _("None is then faster."));
    }
    if (g_hash_table_size(told) == 0 && comparison->n_points > 1)
        g_string_append_printf(
            text,
            over_count ? _("\nIn the model, the lead does not change for counts up to %.0f.")
                       : _("\nIn the model, the lead does not change up to %.0f ranks."),
            comparison->points[comparison->n_points - 1]);
    if (comparison->n_points > 1 && !comparison->is_measured)
        g_string_append_printf(
            text, "\n%s",
            over_count
                ? _("That holds for counts that the ranks share evenly; one in between may go the "
                    "other way.")
                : _("That holds for powers of two; a size in between may go the other way."));
    if (comparison->skipped_points)
        g_string_append_printf(text, "\n%s",
                               _("The curves leave out calls of over a million messages."));
}

char *mv_describe_verdict(const MvComparison *comparison)
{
    GString *text = g_string_new(NULL);

    if (!comparison->is_measured || mv_ranking_is_sound(comparison, text))
        append_winners(text, comparison);
    if (comparison->is_measured) {
        g_string_append_c(text, '\n');
        mv_append_sentence(text,
                           _("The model that fits best has ts = %.4g ns and tw = %.4g ns. Over all "
                             "the counts its median error is %.0f%%, and its worst %.0f%%."),
                           comparison->model.ts, comparison->model.tw,
                           100 * comparison->median_error, 100 * comparison->worst_error);
    }
    if (!comparison->shared_cores)
        append_crossovers(text, comparison);
    for (guint i = 0; i < comparison->contenders->len; i++)
        if (mv_contender(comparison, i)->refusal != NULL)
            g_string_append_printf(text, "\n%s: %s",
                                   mv_contender_title(mv_contender(comparison, i)),
                                   mv_contender(comparison, i)->refusal);
    return g_string_free(text, FALSE);
}
