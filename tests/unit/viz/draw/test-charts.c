/* What the memory view and the view of every step show, judged by what a click can pick. */
#include "algorithms/catalogue.h"
#include "algorithms/collectives.h"
#include "tests/unit/draw-frame.h"
#include "tests/unit/support.h"
#include "viz/draw/charts/cell-rows.h"

static MvPlayback *play(const char *words)
{
    g_autoptr(MvTrace) trace = simulate("%s", words);

    return mv_playback_new(trace, NULL, NULL);
}

static const MvHitRegion *region_at(const MvFigure *figure, guint index)
{
    return &g_array_index(figure->hit_regions, MvHitRegion, index);
}

/* The first region of this kind that picks the message, or NULL. */
static const MvHitRegion *find_message(const MvFigure *figure, uint32_t message, bool is_line)
{
    for (guint i = 0; i < figure->hit_regions->len; i++)
        if (region_at(figure, i)->pick.message == message &&
            region_at(figure, i)->is_line == is_line)
            return region_at(figure, i);
    return NULL;
}

static void assert_arrows(const MvFigure *figure, int first_step, int last_step)
{
    const MvTrace *trace = figure->playback->trace;

    for (uint32_t i = 0; i < trace->messages.length; i++) {
        MvMessage message = mv_trace_message(trace, i);
        const MvHitRegion *arrow = find_message(figure, i, true);

        g_assert_cmpint(arrow != NULL, ==,
                        (int)message.step >= first_step && (int)message.step <= last_step);
        if (arrow != NULL && message.to != message.from)
            g_assert_cmpint(arrow->end.y > arrow->start.y, ==, message.to > message.from);
    }
}

static void assert_no_later_value(const MvFigure *figure, MvMoment moment)
{
    for (guint i = 0; i < figure->hit_regions->len; i++) {
        MvPick pick = region_at(figure, i)->pick;

        if (pick.is_value)
            g_assert_cmpuint(pick.value.before, <=,
                             mv_playback_next_action(figure->playback, pick.rank, moment));
    }
}

static void test_each_message_has_its_arrow(void)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        g_autofree char *words = g_strdup_printf(
            "%s algorithm=%s ranks=4", mv_collectives[(*entry)->collective].name, (*entry)->name);
        g_autoptr(MvPlayback) playback = play(words);
        g_autoptr(MvFigure) all = mv_figure_new(playback, MV_VIEW_EVERY_STEP);
        g_autoptr(MvFigure) memory = mv_figure_new(playback, MV_VIEW_MEMORY);
        int step = g_test_rand_int_range(0, mv_playback_end(playback) + 1);
        MvFrame frame = mv_frame(866, 560, step);

        draw_frame(all, &frame);
        assert_arrows(all, 1, G_MAXINT);
        frame.hides_future = true;
        draw_frame(all, &frame);
        assert_arrows(all, 1, step);
        assert_no_later_value(all, frame.moment);
        draw_frame(memory, &frame);
        if (playback->cells != NULL)
            assert_arrows(memory, step, step);
    }
}

static void test_too_many_steps_make_pages(void)
{
    g_autoptr(MvPlayback) playback = play("broadcast algorithm=pipeline ranks=700");
    g_autoptr(MvFigure) figure = mv_figure_new(playback, MV_VIEW_EVERY_STEP);

    for (int step = 1; step <= playback->trace->last_step; step += 23) {
        MvFrame frame = mv_frame(866, 560, step);

        draw_frame(figure, &frame);
        g_assert_nonnull(find_message(figure, playback->trace->first_message[step], true));
        g_assert_null(find_message(figure, (uint32_t)(step + 350) % 699, true));
    }
}

static int pieces_in(const MvCells *cells, const MvCell *row, int piece)
{
    int n = 0;

    for (int i = 0; i < mv_n_cells(cells); i++)
        n += row[i].holding != NULL && row[i].holding->piece == piece;
    return n;
}

static void check_matrix_row(const MvCells *cells, int rank, int step)
{
    const MvTrace *trace = cells->playback->trace;
    MvCell listed[MV_MAX_CELLS];
    MvCell row[MV_MAX_CELLS];

    mv_cells_of_rank(cells, rank, step, listed);
    mv_get_row(cells, rank, (MvMoment){step, MV_PHASE_DONE}, row);
    for (int piece = 0; piece < (int)cells->pieces->len; piece++)
        g_assert_cmpint(pieces_in(cells, row, piece), ==, pieces_in(cells, listed, piece));
    for (int i = 0; i < trace->n_ranks && (step == 0 || step == trace->last_step); i++) {
        const MvPiece *piece = mv_cells_piece(cells, row[i].holding->piece);

        g_assert_cmpint(piece->source, ==, step == 0 ? rank : i);
        g_assert_cmpint(piece->destination, ==, step == 0 ? i : rank);
    }
}

static void test_an_alltoall_is_a_transpose(void)
{
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        for (int n = 2; n <= 9 && (*entry)->collective == MV_ALLTOALL; n++) {
            g_autofree char *words =
                g_strdup_printf("alltoall algorithm=%s ranks=%d", (*entry)->name, n);
            g_autoptr(MvScenario) scenario = scenario_if_allowed("%s", words);
            g_autoptr(MvPlayback) playback = scenario != NULL ? play(words) : NULL;

            for (int step = 0; playback != NULL && step <= playback->trace->last_step; step++)
                for (int rank = 0; rank < n; rank++)
                    check_matrix_row(playback->cells, rank, step);
        }
    }
}

/* In step 1 of this ring, the first message goes from rank 0 to rank 1. */
static void test_a_cell_travels_between_rows(void)
{
    g_autoptr(MvPlayback) playback = play("allreduce algorithm=ring ranks=4 count=4");
    g_autoptr(MvFigure) figure = mv_figure_new(playback, MV_VIEW_MEMORY);
    MvFrame frame = mv_frame(500, 560, 1); /* too narrow for words, which pick messages too */
    MvPoint at[3];

    frame.moment.phase = MV_PHASE_IN_FLIGHT;
    for (int i = 0; i < 3; i++) {
        frame.progress = i / 2.0;
        draw_frame(figure, &frame);

        const MvHitRegion *cell = find_message(figure, 0, false);
        at[i] = mv_point_between(cell->start, cell->end, 0.5);
    }
    g_assert_cmpfloat_with_epsilon(at[1].y, (at[0].y + at[2].y) / 2, 0.01);
    frame.moment.phase = MV_PHASE_DONE;
    draw_frame(figure, &frame);
    for (int rank = 0; rank < 2; rank++) {
        MvPick pick = mv_figure_pick(figure, at[2 * rank]);

        g_assert_true(pick.is_value);
        g_assert_cmpint(pick.rank, ==, rank);
    }
}

static void test_marks_and_guesses_show(void)
{
    const MvViewKind views[] = {MV_VIEW_MEMORY, MV_VIEW_BUFFERS, MV_VIEW_EVERY_STEP, MV_VIEW_MATRIX,
                                MV_VIEW_TIMELINE};
    g_autoptr(MvPlayback) playback = play("reduce");
    g_autoptr(GArray) marks = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_autoptr(GArray) guesses = g_array_new(FALSE, TRUE, sizeof(MvGuess));
    MvLegendSet both = mv_legend_bit(MV_LEGEND_MARKED) |
                       mv_legend_bit(MV_LEGEND_FIRST_GUESS + (unsigned)MV_GUESS_OPEN);

    g_array_set_size(marks, 1);
    g_array_append_vals(guesses, &(MvGuess){.from = 2, .to = 0, .verdict = MV_GUESS_OPEN}, 1);
    for (guint i = 0; i < G_N_ELEMENTS(views); i++) {
        g_autoptr(MvFigure) figure = mv_figure_new(playback, views[i]);
        MvFrame frame = mv_frame(866, 560, 1);

        frame.hides_future = true;
        draw_frame(figure, &frame);
        g_assert_cmphex(figure->legend & both, ==, 0);
        frame.marks = marks;
        frame.guesses = guesses;
        draw_frame(figure, &frame);
        g_assert_cmphex(figure->legend & both, ==, both);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/charts/each-message-has-its-arrow", test_each_message_has_its_arrow);
    g_test_add_func("/charts/too-many-steps-make-pages", test_too_many_steps_make_pages);
    g_test_add_func("/charts/an-alltoall-is-a-transpose", test_an_alltoall_is_a_transpose);
    g_test_add_func("/charts/a-cell-travels-between-rows", test_a_cell_travels_between_rows);
    g_test_add_func("/charts/marks-and-guesses-show", test_marks_and_guesses_show);
    return g_test_run();
}
