#include "contents.h"
#include "narrate.h"
#include "results.h"
#include "support.h"

static MvPlayback *play(const char *words)
{
    g_autoptr(MvTrace) trace = simulate("%s", words);

    return mv_playback_new(trace, NULL, NULL);
}

static MvMoment after(int step)
{
    return (MvMoment){step, MV_PHASE_DONE};
}

/* A letter a rank. */
static char *states_text(const MvPlayback *playback, MvMoment moment)
{
    char *text = g_malloc0((gsize)playback->trace->n_ranks + 1);

    mv_playback_states(playback, moment, (uint8_t *)text);
    for (int rank = 0; rank < playback->trace->n_ranks; rank++)
        text[rank] = ".HSRXCF"[(int)text[rank]];
    return text;
}

static void test_broadcast_states(void)
{
    static const char *const expected[] = {"H.......", "S...R...", "S.R.S.R.", "SRSRSRSR",
                                           "FFFFFFFF"};
    g_autoptr(MvPlayback) playback = play("broadcast");

    g_assert_cmpint(mv_playback_end(playback), ==, 4);
    for (int step = 0; step <= 4; step++)
        assert_text(states_text(playback, after(step)), expected[step]);
}

static void test_phases_of_a_reduction(void)
{
    g_autoptr(MvPlayback) reduce = play("reduce ranks=4");
    g_autoptr(MvPlayback) allreduce = play("allreduce ranks=2");

    assert_text(states_text(reduce, (MvMoment){1, MV_PHASE_IN_FLIGHT}), "RSRS");
    assert_text(contents_text(reduce, (MvMoment){1, MV_PHASE_IN_FLIGHT}), "1 2 3 4");
    assert_text(contents_text(reduce, (MvMoment){1, MV_PHASE_ARRIVED}), "1:2 (2) 3:4 (4)");
    assert_text(contents_text(reduce, after(1)), "3 (2) 7 (4)");
    assert_text(states_text(reduce, after(2)), "CFSF");
    assert_text(states_text(allreduce, (MvMoment){1, MV_PHASE_ARRIVED}), "CC");
    assert_text(states_text(allreduce, after(1)), "XX");
}

static void test_blocks_move(void)
{
    g_autoptr(MvPlayback) scatter = play("scatter ranks=6 root=4");
    g_autoptr(MvPlayback) gather = play("gather ranks=4 root=3");

    assert_text(contents_text(scatter, after(0)), "- - - - 1:2:3:4:5:6 -");
    assert_text(contents_text(scatter, after(1)), "- - 3:4 - 1:2:5:6 -");
    assert_text(contents_text(scatter, after(3)), "1 2 3 4 5 6");
    assert_text(contents_text(gather, after(1)), "(1) 1:2 (3) 3:4");
    assert_text(contents_text(gather, after(3)), "(1) (1:2) (3) 1:2:3:4");
}

static void test_story(void)
{
    g_autoptr(MvPlayback) playback = play("reduce ranks=3 root=1 op=concat values=a,b,c");
    g_autofree char *opening = mv_narrate_opening(playback->trace);
    g_autofree char *forwarding = mv_narrate_step(playback, 3);

    assert_contains(opening, "“:” separates values in different memory locations");
    assert_text(mv_narrate_heading(playback->trace, 2), "Step 2, across dimension 1");
    assert_text(mv_narrate_step(playback, 2),
                "Rank 2 sends c to rank 0. Rank 0 computes ab · c = abc.");
    assert_contains(forwarding, "not commutative");
    assert_text(mv_narrate_rank(playback, 2, after(0), MV_STATE_HOLDING),
                "Rank 2 (10) holds c · Holding data");
}

static void test_long_buffers_are_shortened(void)
{
    g_autoptr(MvPlayback) playback = play("allreduce ranks=2 count=1000000");
    bool spent = false;

    assert_text(mv_playback_contents(playback, 1, after(1), 3, &spent), "3:7:11:…");
}

/* The last picture comes from look-ups in samples, and the result from replayed buffers. */
static void test_last_picture_shows_the_result(void)
{
    for (int i = 0; i < 300; i++) {
        g_autofree char *words = random_scenario(1, 20);
        g_autoptr(MvPlayback) playback = play(words);
        const MvTrace *trace = playback->trace;
        g_autoptr(MvResults) results = mv_results_new(trace, NULL);

        for (int rank = 0; rank < trace->n_ranks; rank++) {
            uint32_t count = 0;
            const char *elements = mv_results_get(results, rank, &count);
            bool spent = false;

            if (elements == NULL || count == 0)
                continue;
            g_autofree char *expected =
                mv_elements_text(trace->values.element, elements, count, 1000);
            assert_text(mv_playback_contents(playback, rank, after(mv_playback_end(playback)), 1000,
                                             &spent),
                        expected);
            g_assert_false(spent);
        }
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/playback/broadcast-states", test_broadcast_states);
    g_test_add_func("/playback/phases-of-a-reduction", test_phases_of_a_reduction);
    g_test_add_func("/playback/blocks-move", test_blocks_move);
    g_test_add_func("/playback/story", test_story);
    g_test_add_func("/playback/long-buffers-are-shortened", test_long_buffers_are_shortened);
    g_test_add_func("/playback/last-picture-shows-the-result", test_last_picture_shows_the_result);
    return g_test_run();
}
