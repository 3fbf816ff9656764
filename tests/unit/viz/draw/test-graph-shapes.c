/* Each algorithm is drawn in its own shape, and a picture shows no link that is not there. */
#include "tests/unit/draw-frame.h"
#include "tests/unit/idle-backend.h"
#include "tests/unit/support.h"
#include "viz/draw/graph/picture.h"
#include "viz/draw/graph/wiring.h"

enum { WIDTH = 1340, HEIGHT = 700 };

static MvPicture *draw(MvFigure *figure, MvFrame frame)
{
    draw_frame(figure, &frame);
    return figure->self;
}

static void note_stroke(void *ends, MvPath path, MvColour colour, double line_width, MvDash dash)
{
    for (int i = 0; i < path.n_parts; i++)
        if (path.parts[i].kind != MV_PATH_MOVE && path.parts[i].kind != MV_PATH_LINE)
            return;
    if (path.n_parts > 1) {
        g_array_append_val(ends, path.parts[0].point);
        g_array_append_val(ends, path.parts[path.n_parts - 1].point);
    }
}

/* Returns the two ends of every line in a frame, as MvPoints. */
static GArray *find_lines(MvFigure *figure, int step)
{
    MvPainterBackend backend = idle_backend;
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(MvPoint));
    MvFrame frame = mv_frame(WIDTH, HEIGHT, step);

    backend.stroke = note_stroke;

    g_autoptr(MvPainter) painter = new_test_painter(&backend, ends);
    mv_figure_draw(figure, painter, &frame);
    return ends;
}

/* A line with a head ends a little before its card. */
static int rank_at(const MvScene *scene, MvPoint point)
{
    for (int place = 0; place < scene->layout->n_places; place++)
        if (mv_rect_contains(mv_rect_grow(mv_scene_rect(scene, place), 20), point))
            return scene->layout->places[place].rank;
    return -1;
}

static void check_cube(int n_ranks, int root, bool is_ring)
{
    g_autoptr(MvTrace) trace = simulate("broadcast ranks=%d root=%d topology=%s", n_ranks, root,
                                        is_ring ? "ring" : "hypercube");
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    g_autoptr(MvFigure) figure = mv_figure_new(playback, MV_VIEW_CUBE);
    g_autoptr(GArray) ends = find_lines(figure, root % 2 == 0 ? 0 : mv_playback_end(playback));
    const MvScene *scene = ((MvPicture *)figure->self)->scenes;
    int n_edges = 0;

    for (guint i = 0; i < ends->len; i += 2) {
        int a = rank_at(scene, g_array_index(ends, MvPoint, i));
        int b = rank_at(scene, g_array_index(ends, MvPoint, i + 1));
        bool are_neighbours = is_ring ? (a + 1) % n_ranks == b || (b + 1) % n_ranks == a
                                      : __builtin_popcount((unsigned)(a ^ b)) == 1;

        if (a >= 0 && b >= 0 && a != b && !are_neighbours)
            g_error("%d ranks, root %d: an edge joins %d and %d", n_ranks, root, a, b);
        n_edges += a >= 0 && b >= 0 && a != b;
    }
    g_assert_cmpint(n_edges, >=, is_ring ? n_ranks / 2 : n_ranks - 1);
}

static void test_the_cube_has_only_real_edges(void)
{
    for (int n_ranks = 2; n_ranks <= 16; n_ranks++) {
        for (int root = 0; root < n_ranks; root++) {
            check_cube(n_ranks, root, false);
            check_cube(n_ranks, root, true);
        }
    }
}

static void test_a_ring_is_round(void)
{
    for (int n_ranks = 3; n_ranks <= 200; n_ranks++) {
        g_autoptr(MvTrace) trace = simulate("shift algorithm=ring ranks=%d", n_ranks);
        MvLayout *layout = mv_layout_new(trace, MV_VIEW_NETWORK);

        for (int rank = 0; rank < n_ranks; rank++) {
            MvPoint here = layout->places[rank].position;
            MvPoint next = layout->places[(rank + 1) % n_ranks].position;

            g_assert_cmpfloat_with_epsilon(hypot(here.x, here.y), layout->ring_radius, 1e-6);
            g_assert_cmpfloat(here.x * next.y - here.y * next.x, >, 0); /* clockwise */
        }
        mv_layout_free(layout);
    }
}

static bool has_edge(const MvLayout *layout, const MvMessage *message)
{
    int from = layout->place_of[message->from];
    int to = layout->place_of[message->to];

    for (guint i = 0; i < layout->edges->len; i++)
        if (g_array_index(layout->edges, MvEdge, i).from == MIN(from, to) &&
            g_array_index(layout->edges, MvEdge, i).to == MAX(from, to))
            return true;
    return false;
}

static void test_a_double_tree_has_every_message_on_one_tree(void)
{
    for (int n_ranks = 2; n_ranks <= 33; n_ranks++) {
        g_autoptr(MvTrace) trace =
            simulate("allreduce algorithm=double-binary-tree ranks=%d count=%d segment-size=%d",
                     n_ranks, g_test_rand_int_range(2, 12), g_test_rand_int_range(0, 4));
        g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
        g_autoptr(MvFigure) figure = mv_figure_new(playback, mv_usual_view(trace));
        const MvPicture *picture = draw(figure, mv_frame(WIDTH, HEIGHT, 1));

        g_assert_cmpint(picture->n_parts, ==, 2);
        for (size_t i = 0; i < trace->messages.length; i++) {
            MvMessage message = mv_trace_message(trace, i);
            bool is_in_second = mv_layout_has_message(picture->layouts[1], i);

            g_assert_true(mv_layout_has_message(picture->layouts[0], i) != is_in_second);
            g_assert_true(has_edge(picture->layouts[is_in_second], &message));
        }
    }
}

/* As in the textbook, rank 0 sends to 4, then to 2, then to 1. */
static void test_edges_keep_their_steps(void)
{
    g_autoptr(MvTrace) trace = simulate("broadcast ranks=8");
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    g_autoptr(MvFigure) figure = mv_figure_new(playback, MV_VIEW_TREE);
    GHashTable *used_links = draw(figure, mv_frame(WIDTH, HEIGHT, 3))->scenes[0].used_links;

    g_assert_cmpuint(mv_link_use(used_links, (MvEdge){0, 4}).steps, ==, 1 << 0);
    g_assert_cmpuint(mv_link_use(used_links, (MvEdge){4, 6}).steps, ==, 1 << 1);
    g_assert_cmpuint(mv_link_use(used_links, (MvEdge){0, 1}).steps, ==, 0);
    g_assert_false(mv_link_use(used_links, (MvEdge){0, 4}).backwards);
}

static void test_the_legend_follows_the_frame(void)
{
    g_autoptr(MvTrace) trace = simulate("broadcast ranks=8");
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    g_autoptr(MvFigure) figure = mv_figure_new(playback, MV_VIEW_TREE);

    draw(figure, mv_frame(WIDTH, HEIGHT, mv_playback_end(playback)));
    g_assert_cmphex(figure->legend, ==,
                    mv_legend_bit(MV_LEGEND_SOURCE) |
                        mv_legend_bit(mv_legend_state(MV_STATE_FINISHED)) |
                        mv_legend_bit(MV_LEGEND_EARLIER_STEP) | mv_legend_bit(MV_LEGEND_BINARY) |
                        mv_legend_bit(MV_LEGEND_PLAIN_STATES));
    draw(figure, mv_frame(WIDTH, HEIGHT, 1));
    g_assert_true(figure->legend & mv_legend_bit(MV_LEGEND_MESSAGE));
    g_assert_false(figure->legend & mv_legend_bit(MV_LEGEND_EARLIER_STEP));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/shapes/cube", test_the_cube_has_only_real_edges);
    g_test_add_func("/shapes/ring", test_a_ring_is_round);
    g_test_add_func("/shapes/double-tree", test_a_double_tree_has_every_message_on_one_tree);
    g_test_add_func("/shapes/earlier-steps", test_edges_keep_their_steps);
    g_test_add_func("/shapes/legend", test_the_legend_follows_the_frame);
    return g_test_run();
}
