#include "engine/compare/plot-comparison.h"

#include "base/text.h"

enum { LEAST_PLOTTED_COUNT = 1024, PAST_LAST_CROSSOVER = 16 };

static const char *title_of(MvComparison *comparison)
{
    g_autoptr(GString) title = g_string_new(_(comparison->collective->title));

    if (comparison->axis == MV_OVER_COUNT)
        mv_append_sentence(title,
                           ngettext("on %d rank", "on %d ranks", (gulong)comparison->n_ranks),
                           comparison->n_ranks);
    else if ((comparison->collective->choices & MV_TAKES(COUNT)) != 0)
        g_string_append_printf(title, _(", count %u"), comparison->count);
    return g_string_chunk_insert(comparison->texts, title->str);
}

/* Long after the last crossover the curves only keep their order. More decades of that would
 * squeeze them together. */
static guint count_plotted_points(const MvComparison *comparison)
{
    double last = MAX(LEAST_PLOTTED_COUNT, comparison->count);
    guint n = 1;

    if (comparison->is_measured || comparison->axis == MV_OVER_RANKS)
        return comparison->n_points;
    for (guint i = 0; i < comparison->crossovers->len; i++)
        last = fmax(last,
                    PAST_LAST_CROSSOVER * g_array_index(comparison->crossovers, MvCrossover, i).at);
    last = fmax(last, PAST_LAST_CROSSOVER * comparison->n_ranks);
    while (n < comparison->n_points && comparison->points[n - 1] < last)
        n++;
    return n;
}

static bool have_same_times(const double *a, const double *b, guint n)
{
    for (guint k = 0; k < n; k++)
        if (!isnan(a[k]) != !isnan(b[k]) || fabs(a[k] - b[k]) > 1e-9 * a[k])
            return false;
    return true;
}

/* Measured marks always differ, so their curves stay apart. */
static void add_series(MvComparison *comparison, const MvContender *contender)
{
    GArray *all = comparison->plot.series;
    MvSeries series = {mv_contender_title(contender), contender->modelled,
                       comparison->is_measured ? contender->measured : NULL};

    for (guint i = 0; i < all->len && !comparison->is_measured; i++) {
        MvSeries *same = &g_array_index(all, MvSeries, i);

        if (have_same_times(same->line, series.line, comparison->n_points)) {
            g_autofree char *names = g_strconcat(same->name, "\n= ", series.name, NULL);

            same->name = g_string_chunk_insert(comparison->texts, names);
            return;
        }
    }
    g_array_append_val(all, series);
}

void mv_plot_comparison(MvComparison *comparison)
{
    MvPlot *plot = &comparison->plot;

    plot->title = title_of(comparison);
    plot->x_label = comparison->axis == MV_OVER_COUNT ? _("Count") : _("Ranks");
    plot->y_label = comparison->is_measured ? _("Nanoseconds; marks are measured, lines modelled")
                                            : _("Modelled time");
    plot->note = comparison->shared_cores ? _("Ranks shared cores") : NULL;
    plot->xs = comparison->points;
    plot->n_points = count_plotted_points(comparison);
    for (guint i = 0; i < comparison->contenders->len; i++)
        add_series(comparison, mv_contender(comparison, i));
    for (guint i = 0; i < comparison->crossovers->len; i++)
        if (g_array_index(comparison->crossovers, MvCrossover, i).takes_lead)
            g_array_append_val(plot->landmarks,
                               g_array_index(comparison->crossovers, MvCrossover, i).at);
}
