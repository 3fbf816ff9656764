#include "analysis/text/narrate.h"
#include "tests/unit/support.h"
#include "traces/playback/contents.h"
#include "traces/playback/results.h"
#include "viz/teaching/pseudocode.h"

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
        text[rank] = ".HSRXCPBF"[(int)text[rank]];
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
    g_autofree char *forwarding = mv_narrate_idea(playback->trace, 3);

    assert_contains(opening, "half of the remaining ranks");
    assert_text(mv_narrate_heading(playback->trace, 2), "Reduce, step 2 of 2");
    assert_text(mv_narrate_step(playback, 2, MV_LABELS_NUMBERS),
                "Rank 2 sends c to rank 0. Rank 0 computes ab · c = abc.");
    assert_contains(forwarding, "not commutative");
    assert_text(mv_narrate_rank(playback, 2, after(0), MV_STATE_HOLDING, MV_LABELS_NUMBERS),
                "Rank 2 (10) holds c · Holding data");
}

static void test_sparse_exchange_is_told(void)
{
    g_autoptr(MvPlayback) playback = play("sparse-exchange ranks=4 neighbours=1");
    g_autofree char *sends = mv_narrate_step(playback, 1, MV_LABELS_NUMBERS);
    g_autofree char *entries = mv_narrate_step(playback, 2, MV_LABELS_NUMBERS);
    g_autofree char *ending = mv_narrate_step(playback, 4, MV_LABELS_NUMBERS);

    assert_contains(sends, "Rank 1 sends 2:3 synchronously to rank 2, which finds it by probing.");
    assert_text(states_text(playback, after(1)), "PPPP");
    /* Rank 0's short vector is received first, so it enters while it is still receiving. */
    assert_contains(entries, "Rank 0 enters the barrier at time 11");
    assert_contains(entries, "Rank 2 enters the barrier at time 13");
    assert_text(states_text(playback, after(3)), "BBBB");
    assert_contains(ending, "consensus");
    assert_text(contents_text(playback, after(4)), "7 1 2:3 4:5:6");
}

static void test_block_fetch_shows_its_queue(void)
{
    g_autoptr(MvPlayback) root = play("block-fetch");
    g_autoptr(MvPlayback) spread = play("block-fetch algorithm=spread");
    g_autofree char *story = mv_narrate_step(root, 1, MV_LABELS_NUMBERS);
    g_autofree char *cubes = contents_text(root, after(2));

    /* The array is 4 × 4 × 4, numbered from 1. */
    assert_contains(cubes, "1:2:5:6:17:18:21:22 3:4:7:8:19:20:23:24 9:10:13:14:25:26:29:30");
    assert_text(mv_playback_contents(root, 0, after(0), 5, &(bool){false}), "1:2:3:4:5:…");
    assert_text(states_text(root, after(1)), "HRRRRRRR");
    assert_contains(story,
                    "7 reads queue at rank 0: the first ends at time 18, and the last at 126.");
    assert_text(contents_text(spread, after(2)), cubes);
    g_assert_cmpfloat(spread->trace->totals.time, <, 126 * 0.7);
}

static char *current_lines(const MvTrace *trace, MvMoment moment)
{
    g_autoptr(GArray) lines = mv_trace_code(trace, moment);
    char *marks = g_malloc0(lines->len + 1);

    for (guint i = 0; i < lines->len; i++)
        marks[i] = g_array_index(lines, MvCodeLine, i).current ? '>' : '.';
    return marks;
}

static void test_pseudocode_follows_the_steps(void)
{
    g_autoptr(MvTrace) trace = simulate("allreduce ranks=6");

    assert_text(current_lines(trace, after(0)), ".....");
    assert_text(current_lines(trace, after(1)), ">....");
    assert_text(current_lines(trace, (MvMoment){2, MV_PHASE_IN_FLIGHT}), "..>..");
    assert_text(current_lines(trace, (MvMoment){3, MV_PHASE_ARRIVED}), "...>.");
    assert_text(current_lines(trace, after(4)), "....>");
    for (int i = 0; i < 500; i++) {
        g_autofree char *words = random_scenario(1, 12, true);
        g_autoptr(MvTrace) any = simulate("%s", words);

        for (int step = 1; step <= any->last_step; step++) {
            g_autofree char *marks = current_lines(any, (MvMoment){step, MV_PHASE_IN_FLIGHT});

            if (strchr(marks, '>') == NULL)
                g_error("step %d has no line: %s", step, words);
        }
    }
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
        g_autofree char *words = random_scenario(1, 20, true);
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
                mv_elements_text(trace->values.element, elements, count, 10000);
            assert_text(mv_playback_contents(playback, rank, after(mv_playback_end(playback)),
                                             10000, &spent),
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
    g_test_add_func("/playback/sparse-exchange-is-told", test_sparse_exchange_is_told);
    g_test_add_func("/playback/block-fetch-shows-its-queue", test_block_fetch_shows_its_queue);
    g_test_add_func("/playback/pseudocode-follows-the-steps", test_pseudocode_follows_the_steps);
    return g_test_run();
}
