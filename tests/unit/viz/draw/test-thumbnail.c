#include "algorithms/catalogue.h"
#include "tests/unit/support.h"
#include "viz/draw/painter/cairo-painter.h"
#include "viz/draw/thumbnail.h"

/* Each of 8 ranks has a row of 40 pixels. The margin is for the round ends of lines. */
enum { WIDTH = 400, HEIGHT = 320, MARGIN = 2 };

static cairo_surface_t *draw(const MvAlgorithm *algorithm)
{
    g_autoptr(MvTrace) trace = mv_simulate_for_thumbnail(algorithm);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 2 * WIDTH, 2 * HEIGHT);
    cairo_t *cr = cairo_create(surface);
    g_autoptr(MvPainter) painter = mv_cairo_painter_new(cr, mv_palette(false), "sans");

    g_assert_nonnull(trace);
    mv_draw_thumbnail(painter, trace, (MvRect){0, 0, WIDTH, HEIGHT});
    cairo_destroy(cr);
    cairo_surface_flush(surface);
    return surface;
}

static bool has_ink(cairo_surface_t *surface, int left, int top, int right, int bottom)
{
    const unsigned char *pixels = cairo_image_surface_get_data(surface);
    ptrdiff_t stride = cairo_image_surface_get_stride(surface);

    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            if (pixels[y * stride + x] != 0)
                return true;
    return false;
}

static void test_every_algorithm_has_a_picture_that_fits(void)
{
    for (const MvAlgorithm *const *each = mv_catalogue; *each != NULL; each++) {
        cairo_surface_t *surface = draw(*each);

        g_assert_true(has_ink(surface, 0, 25, WIDTH, 50)); /* between the first two ranks */
        g_assert_false(has_ink(surface, WIDTH + MARGIN, 0, 2 * WIDTH, 2 * HEIGHT));
        g_assert_false(has_ink(surface, 0, HEIGHT + MARGIN, 2 * WIDTH, 2 * HEIGHT));
        cairo_surface_destroy(surface);
    }
}

/* In step 1, only rank 0 sends, to rank 4. In step 3, rank 6 sends to rank 7. */
static void test_the_tree_takes_three_columns(void)
{
    cairo_surface_t *surface = draw(mv_catalogue_choose(MV_BROADCAST, "hypercube", NULL));

    g_assert_true(has_ink(surface, 60, 118, 65, 122));
    g_assert_false(has_ink(surface, 0, 270, 195, 290));
    g_assert_true(has_ink(surface, 245, 278, 255, 282));
    g_assert_false(has_ink(surface, 300 + MARGIN, 0, WIDTH, HEIGHT));
    cairo_surface_destroy(surface);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/thumbnail/every-algorithm", test_every_algorithm_has_a_picture_that_fits);
    g_test_add_func("/thumbnail/tree", test_the_tree_takes_three_columns);
    return g_test_run();
}
