#include "tests/unit/draw-frame.h"
#include "tests/unit/support.h"
#include "viz/draw/graph/picture.h"

/* The picture's size in the default window. */
enum { WIDTH = 866, HEIGHT = 630 };

static const MvScene *draw(MvFigure *figure, int step)
{
    MvFrame frame = mv_frame(WIDTH, HEIGHT, step);

    draw_frame(figure, &frame);
    return ((MvPicture *)figure->self)->scenes;
}

static void check_nothing_overlaps(const MvScene *scene, const char *what)
{
    g_autoptr(GArray) rects = g_array_copy(scene->labels);

    for (guint i = 0; i < scene->nodes->len; i++)
        g_array_append_val(rects, g_array_index(scene->nodes, MvNode, i).rect);
    for (guint i = 0; i < rects->len; i++) {
        MvRect rect = g_array_index(rects, MvRect, i);

        if (rect.left < 0 || rect.top < 0 || rect.right > WIDTH || rect.bottom > HEIGHT)
            g_error("%.200s, step %d: something is clipped", what, scene->moment.step);
        for (guint k = 0; k < i; k++)
            if (mv_rects_overlap(rect, g_array_index(rects, MvRect, k)))
                g_error("%.200s, step %d: two things overlap", what, scene->moment.step);
    }
}

static void test_up_to_64_ranks_fit(const void *collective)
{
    for (int n_ranks = 1; n_ranks <= 64; n_ranks++) {
        g_autofree char *words = g_strdup_printf("%s ranks=%d root=%d", (const char *)collective,
                                                 n_ranks, g_test_rand_int_range(0, n_ranks));
        g_autoptr(MvTrace) trace = simulate("%s", words);
        g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
        g_autoptr(MvFigure) figure = mv_figure_new(playback, MV_VIEW_TREE);

        for (int step = 0; step <= trace->last_step; step++) {
            const MvScene *scene = draw(figure, step);

            g_assert_cmpuint(scene->nodes->len, ==, (guint)n_ranks);
            check_nothing_overlaps(scene, words);
            if (n_ranks <= MV_FULL_DETAIL_RANKS)
                g_assert_cmpuint(scene->labels->len, ==,
                                 trace->first_message[step + 1] - trace->first_message[step]);
        }
    }
}

static void test_a_large_tree_is_merged_and_culled(void)
{
    g_autoptr(MvTrace) trace = simulate("broadcast ranks=65536");
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    g_autoptr(MvFigure) figure = mv_figure_new(playback, MV_VIEW_TREE);
    const MvScene *scene = draw(figure, 12);
    MvFrame frame = mv_frame(WIDTH, HEIGHT, 16);
    uint32_t n_receiving = 0;

    g_assert_cmpuint(scene->nodes->len, <, 64);
    for (guint i = 0; i < scene->nodes->len; i++)
        n_receiving += mv_scene_mix(scene, (int)i).n_ranks[MV_STATE_RECEIVING];
    g_assert_cmpuint(n_receiving, ==, 2048);

    /* Zooming in on one rank keeps it under the pointer, until it is a card of its own. */
    MvPoint point = mv_view_point(&scene->view, scene->layout->places[40001].position);
    for (int i = 0; i < 12; i++) {
        mv_figure_move(figure, &frame, point, point, 1);
        draw_frame(figure, &frame);
        g_assert_cmpuint(scene->nodes->len, <, 300);

        /* In the last step, every other rank receives. */
        MvMix mix = mv_scene_mix(scene, 40001 >> scene->level);
        g_assert_cmpuint(mix.n_ranks[MV_STATE_RECEIVING], ==, MAX((1U << scene->level) / 2, 1));
    }
    g_assert_cmpint(mv_figure_pick(figure, point).rank, ==, 40001);
    assert_text(mv_figure_describe(figure, 40001, frame.moment),
                "Rank 40001 (1001110001000001) holds 42 · Receiving");
}

static bool has_hit_region(const MvFigure *figure, int rank, int64_t message)
{
    for (guint i = 0; i < figure->hit_regions->len; i++) {
        const MvHitRegion *hit_region = &g_array_index(figure->hit_regions, MvHitRegion, i);

        if (hit_region->pick.rank == rank && hit_region->pick.message == message &&
            mv_rect_contains((MvRect){0, 0, WIDTH, HEIGHT},
                             mv_point_between(hit_region->start, hit_region->end, 0.5)))
            return true;
    }
    return false;
}

static void test_any_rank_can_be_reached_in_any_view(void)
{
    g_autoptr(MvTrace) trace = simulate("reduce ranks=50001 root=77 ranks-per-host=6");
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);

    for (MvViewKind view = 0; view < MV_N_VIEWS; view++) {
        g_autoptr(MvFigure) figure = mv_figure_new(playback, view);
        MvFrame frame = mv_frame(WIDTH, HEIGHT, 3);

        for (int i = 0; i < 5; i++) {
            int rank = i == 0 ? 50000 : g_test_rand_int_range(0, 50001);

            mv_figure_reveal(figure, &frame, rank);
            draw_frame(figure, &frame);
            g_assert_true(has_hit_region(figure, rank, -1));
        }
    }
}

static void test_a_highlighted_message_shows_in_any_view(void)
{
    for (int i = 0; i < 60; i++) {
        g_autofree char *words = random_scenario(2, 12, true);
        g_autoptr(MvTrace) trace = simulate("%s", words);
        g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
        g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        uint32_t last = (uint32_t)trace->messages.length - 1;
        MvFrame frame = mv_frame(WIDTH, HEIGHT, mv_playback_end(playback));

        frame.marks = g_array_append_val(marks, last);
        for (MvViewKind view = 0; trace->messages.length > 0 && view < MV_N_VIEWS; view++) {
            g_autoptr(MvFigure) figure =
                mv_view_applies(view, trace) ? mv_figure_new(playback, view) : NULL;

            if (figure != NULL) {
                draw_frame(figure, &frame);
                if (!has_hit_region(figure, -1, last) &&
                    mv_trace_message(trace, last).from != mv_trace_message(trace, last).to)
                    g_error("%.200s: the view %s lacks it", words, mv_view_names[view]);
            }
        }
    }
}

static void test_hosts_contain_their_ranks(void)
{
    g_autoptr(MvTrace) trace = simulate("broadcast ranks=11 ranks-per-host=4 hosts-per-switch=2");
    MvLayout *layout = mv_layout_new(trace, MV_VIEW_HOSTS);

    g_assert_cmpuint(layout->regions->len, ==, 5);
    for (guint i = 0; i < layout->regions->len; i++) {
        const MvRegion *region = &g_array_index(layout->regions, MvRegion, i);

        for (int rank = 0; rank < 11; rank++)
            g_assert_cmpint(
                mv_rect_contains(region->units, layout->places[layout->place_of[rank]].position),
                ==, region->label == (region->is_switch ? trace->switches : trace->hosts)[rank]);
    }
    mv_layout_free(layout);
}

static void test_any_scenario_fits_in_any_arrangement(void)
{
    static const MvViewKind graphs[] = {MV_VIEW_TREE, MV_VIEW_NETWORK, MV_VIEW_HOSTS, MV_VIEW_CUBE};

    for (int i = 0; i < 400; i++) {
        g_autofree char *words = random_scenario(1, i % 4 == 0 ? 64 : 16, true);
        g_autoptr(MvTrace) trace = simulate("%s", words);
        g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);

        for (size_t k = 0; k < G_N_ELEMENTS(graphs); k++) {
            MvViewKind view = graphs[k];
            g_autoptr(MvFigure) figure =
                mv_view_applies(view, trace) ? mv_figure_new(playback, view) : NULL;
            if (figure == NULL)
                continue;

            const MvScene *scene =
                draw(figure, g_test_rand_int_range(0, mv_playback_end(playback) + 1));
            g_assert_cmpuint(scene->nodes->len, ==, (guint)trace->n_ranks);
            check_nothing_overlaps(scene, words);
        }
    }
}

static void test_a_tree_algorithm_is_drawn_on_its_tree(void)
{
    static const char *const trees[] = {"broadcast algorithm=binary", "reduce algorithm=chain",
                                        "gather algorithm=linear-sync",
                                        "reduce algorithm=k-nomial radix=3"};

    for (size_t i = 0; i < G_N_ELEMENTS(trees); i++) {
        g_autoptr(MvTrace) trace = simulate("%s ranks=14 root=5", trees[i]);
        MvLayout *layout = mv_layout_new(trace, mv_usual_view(trace));

        g_assert_cmpuint(layout->edges->len, ==, 13);
        for (size_t k = 0; k < trace->messages.length; k++) {
            int from = layout->place_of[mv_trace_message(trace, k).from];
            int to = layout->place_of[mv_trace_message(trace, k).to];
            bool on_edge = false;

            for (const MvEdge *edge = (MvEdge *)layout->edges->data;
                 edge < (MvEdge *)layout->edges->data + 13; edge++)
                on_edge |= edge->from == MIN(from, to) && edge->to == MAX(from, to);
            g_assert_true(on_edge);
        }
        mv_layout_free(layout);
    }
}

int main(int argc, char **argv)
{
    static const char *const collectives[] = {"broadcast", "scatter", "gather", "reduce",
                                              "allreduce"};

    test_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(collectives); i++) {
        g_autofree char *path = g_strconcat("/picture/up-to-64-ranks-fit/", collectives[i], NULL);

        g_test_add_data_func(path, collectives[i], test_up_to_64_ranks_fit);
    }
    g_test_add_func("/picture/large-tree-is-merged-and-culled",
                    test_a_large_tree_is_merged_and_culled);
    g_test_add_func("/picture/hosts-contain-their-ranks", test_hosts_contain_their_ranks);
    g_test_add_func("/picture/any-scenario-fits", test_any_scenario_fits_in_any_arrangement);
    g_test_add_func("/picture/tree-algorithm-on-its-tree",
                    test_a_tree_algorithm_is_drawn_on_its_tree);
    g_test_add_func("/picture/any-rank-can-be-reached", test_any_rank_can_be_reached_in_any_view);
    g_test_add_func("/picture/a-highlighted-message-shows",
                    test_a_highlighted_message_shows_in_any_view);
    return g_test_run();
}
