/* The plot of a comparison. */
#include "algorithms/collectives.h"
#include "engine/compare/compare.h"
#include "tests/unit/read-labels.h"
#include "tests/unit/support.h"
#include "viz/draw/charts/curves.h"

static MvComparison *compare(MvChoices choices, MvAxis axis)
{
    g_autoptr(GError) error = NULL;
    MvComparison *comparison = mv_compare(&choices, axis, NULL, &error);

    g_assert_no_error(error);
    return comparison;
}

/* In the smallest dialog, in the usual one, and in a file. */
static void read_plot(const MvPlot *plot)
{
    static const MvPoint sizes[] = {{760, 420}, {1170, 510}, {960, 560}};
    Reader reader = {};
    g_autoptr(MvPainter) painter = new_reading_painter(&reader);

    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        begin_reading(&reader, sizes[i], g_strdup_printf("%s, at %g", plot->title, sizes[i].x));
        mv_draw_plot(painter, plot, sizes[i].x, sizes[i].y);
        g_assert_cmpuint(reader.inks->len, >=, 2);
    }
}

static void test_labels_over_the_count(void)
{
    static const char *const sizes[] = {"1", "2", "6", "13", "16"};

    for (int id = 0; id < MV_N_COLLECTIVES; id++) {
        for (guint i = 0; i < G_N_ELEMENTS(sizes) && id != MV_BARRIER; i++) {
            MvChoices choices = {.text = {[MV_CHOICE_COLLECTIVE] = mv_collectives[id].name,
                                          [MV_CHOICE_RANKS] = sizes[i],
                                          [MV_CHOICE_MODEL] = g_test_rand_bit() ? "loggp" : NULL}};
            g_autoptr(MvComparison) comparison = compare(choices, MV_OVER_COUNT);

            read_plot(&comparison->plot);
        }
    }
}

static void test_labels_over_the_ranks(void)
{
    for (int id = 0; id < MV_N_COLLECTIVES; id++) {
        g_autoptr(MvComparison) comparison = compare(
            (MvChoices){.text = {[MV_CHOICE_COLLECTIVE] = mv_collectives[id].name}}, MV_OVER_RANKS);

        read_plot(&comparison->plot);
    }
}

/* Without a segment size, a segmented ring is a ring. */
static void test_equal_curves_are_one(void)
{
    MvChoices choices = {.text = {[MV_CHOICE_COLLECTIVE] = "allreduce",
                                  [MV_CHOICE_ALGORITHM] = "ring,hypercube,segmented-ring"}};
    g_autoptr(MvComparison) comparison = compare(choices, MV_OVER_COUNT);
    const GArray *series = comparison->plot.series;

    g_assert_cmpuint(series->len, ==, 2);
    g_assert_cmpstr(g_array_index(series, MvSeries, 0).name, ==, "Ring\n= Segmented ring");
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/curves/labels-over-the-count", test_labels_over_the_count);
    g_test_add_func("/curves/labels-over-the-ranks", test_labels_over_the_ranks);
    g_test_add_func("/curves/equal-curves-are-one", test_equal_curves_are_one);
    return g_test_run();
}
