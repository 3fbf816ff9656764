#include "engine/compare/table.h"

#include "algorithms/schedule.h"
#include "analysis/text/describe.h"
#include "base/text.h"

#define NOTHING "–"

const char *const mv_column_names[MV_N_TABLE_COLUMNS] = {
    "algorithm", "option",     "topology", "steps",    "messages", "bytes",
    "busiest",   "congestion", "time",     "measured", "spread",   "error"};

const char *mv_column_heading(MvTableColumn column)
{
    static const char *const headings[MV_N_TABLE_COLUMNS] = {
        N_("Algorithm"),     N_("Option"),   N_("Topology"),     N_("Steps"),
        N_("Messages"),      N_("Bytes"),    N_("Busiest rank"), N_("Congestion"),
        N_("Modelled time"), N_("Measured"), N_("Spread"),       N_("Error")};

    return _(headings[column]);
}

double mv_table_number(const MvComparison *comparison, const MvContender *contender,
                       MvTableColumn column)
{
    guint own = comparison->own_point;
    const double numbers[MV_N_TABLE_COLUMNS] = {
        [MV_COLUMN_STEPS] = contender->totals.n_steps,
        [MV_COLUMN_MESSAGES] = (double)contender->totals.n_messages,
        [MV_COLUMN_BYTES] = (double)contender->totals.n_bytes,
        [MV_COLUMN_BUSIEST] = (double)contender->load.busiest_bytes,
        [MV_COLUMN_CONGESTION] = contender->congestion,
        [MV_COLUMN_TIME] = contender->totals.time,
        [MV_COLUMN_MEASURED] = contender->measured[own],
        [MV_COLUMN_SPREAD] = contender->spread[own],
        [MV_COLUMN_ERROR] = contender->modelled[own] / contender->measured[own] - 1,
    };

    return column >= MV_COLUMN_MEASURED || mv_contender_is_simulated(contender) ? numbers[column]
                                                                                : (double)NAN;
}

char *mv_describe_compared_time(const MvComparison *comparison, double time)
{
    return comparison->is_measured ? mv_describe_nanoseconds(time) : g_strdup_printf("%.10g", time);
}

static char *describe_number(const MvComparison *comparison, MvTableColumn column, double number)
{
    if (!isfinite(number))
        return g_strdup(NOTHING);
    if (column == MV_COLUMN_ERROR)
        return g_strdup_printf("%+.0f%%", 100 * number);
    return column >= MV_COLUMN_TIME ? mv_describe_compared_time(comparison, number)
                                    : g_strdup_printf("%.0f", number);
}

static char *describe_bound(const MvComparison *comparison, MvTableColumn column)
{
    if (column == MV_COLUMN_STEPS)
        return describe_number(comparison, column, comparison->bounds.steps);
    if (column == MV_COLUMN_BUSIEST)
        return describe_number(comparison, column, comparison->bounds.busiest_bytes);
    return g_strdup(column == MV_COLUMN_ALGORITHM ? _("Lower bound") : "");
}

/* The bound on steps does not hold for such an algorithm. */
static bool has_several_in_a_step(const MvContender *contender)
{
    return contender->load.most_in_a_step > 1;
}

char *mv_table_text(const MvComparison *comparison, const MvContender *contender,
                    MvTableColumn column)
{
    if (contender == NULL)
        return describe_bound(comparison, column);
    if (column == MV_COLUMN_ALGORITHM)
        return g_strdup(mv_contender_title(contender));
    if (column == MV_COLUMN_OPTION)
        return g_strdup(contender->algorithm != NULL ? contender->algorithm->name : NOTHING);
    if (column == MV_COLUMN_TOPOLOGY)
        return g_strdup(mv_contender_is_simulated(contender)
                            ? mv_topology_names[contender->topology]
                            : NOTHING);
    if (column == MV_COLUMN_STEPS && has_several_in_a_step(contender))
        return g_strdup_printf("*%u", contender->totals.n_steps);
    return describe_number(comparison, column, mv_table_number(comparison, contender, column));
}

typedef struct {
    const MvComparison *comparison;
    MvTableColumn column;
    int sign;
} Order;

static int compare_rows(const void *a, const void *b, void *data)
{
    const Order *order = data;
    const MvContender *first = *(const MvContender *const *)a;
    const MvContender *second = *(const MvContender *const *)b;

    if (order->column < MV_COLUMN_STEPS) {
        g_autofree char *x = mv_table_text(order->comparison, first, order->column);
        g_autofree char *y = mv_table_text(order->comparison, second, order->column);

        return order->sign * g_utf8_collate(x, y);
    }

    double x = mv_table_number(order->comparison, first, order->column);
    double y = mv_table_number(order->comparison, second, order->column);
    return isnan(x) || isnan(y) ? !isnan(y) - !isnan(x) : order->sign * ((x > y) - (x < y));
}

GPtrArray *mv_sort_contenders(const MvComparison *comparison, MvTableColumn column, bool descending)
{
    GPtrArray *rows = g_ptr_array_new();

    for (guint i = 0; i < comparison->contenders->len; i++)
        g_ptr_array_add(rows, mv_contender(comparison, i));
    if (column != MV_UNSORTED)
        g_ptr_array_sort_with_data(rows, compare_rows,
                                   &(Order){comparison, column, descending ? -1 : 1});
    return rows;
}

char *mv_describe_table(const MvComparison *comparison)
{
    GString *text =
        g_string_new(_("Busiest rank: the most bytes that any one rank sends, or receives."));
    bool has_star = false;

    for (guint i = 0; i < comparison->contenders->len; i++)
        has_star |= has_several_in_a_step(mv_contender(comparison, i));
    if (mv_has_bounds(comparison))
        g_string_append_printf(text, "\n%s",
                               _("The bound on steps assumes that a rank sends one message and "
                                 "receives one in each step."));
    if (has_star)
        g_string_append_printf(text, "\n* %s",
                               _("A rank sends or receives several messages in one step. The model "
                                 "times them one after another."));
    return g_string_free(text, FALSE);
}
