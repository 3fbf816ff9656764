/* Every picture of the catalogue must be legible from the back row. */
#include "algorithms/catalogue.h"
#include "algorithms/showcase.h"
#include "tests/unit/read-labels.h"
#include "tests/unit/support.h"
#include "viz/draw/figure.h"

enum { MAX_RANKS = 16 };

/* What is left of a screen of 1366×768 for the figure: on a slide, beside the panes, when
 * presenting with everything magnified, and side by side. */
static const MvPoint sizes[] = {{1256, 480}, {995, 550}, {976, 396}, {494, 430}};

static void read_frame(Reader *reader, MvPainter *painter, MvFigure *figure, MvFrame frame)
{
    const MvTrace *trace = figure->playback->trace;

    char *what = g_strdup_printf(
        "%s --algorithm %s -n %d --view %s --step %d%s, at %g×%g",
        mv_trace_choice(trace, MV_CHOICE_COLLECTIVE), mv_trace_choice(trace, MV_CHOICE_ALGORITHM),
        trace->n_ranks, mv_view_names[figure->view], frame.moment.step,
        frame.labels == MV_LABELS_NAMES ? " --labels names" : " --labels numbers", frame.width,
        frame.height);
    begin_reading(reader, (MvPoint){frame.width, frame.height}, what);
    mv_figure_draw(figure, painter, &frame);
    g_assert_cmpuint(reader->inks->len, >, 0);
}

/* As the window would show it, or NULL if the algorithm refuses the size. */
static MvTrace *showcase(const MvAlgorithm *algorithm, int n_ranks)
{
    MvChoices choices = {
        .text = {[MV_CHOICE_COLLECTIVE] = mv_collectives[algorithm->collective].name,
                 [MV_CHOICE_ALGORITHM] = algorithm->name}};
    char ranks[MV_NUMBER_TEXT_SIZE];

    mv_format_integer(n_ranks, ranks);
    choices.text[MV_CHOICE_RANKS] = ranks;
    mv_choose_showcase(&choices);
    return mv_simulate_choices(&choices, false, NULL, NULL);
}

/* The usual view is drawn at every step of every size. Each other view gets one step of a quarter
 * of the sizes, and of the largest. */
static void read_views(Reader *reader, MvPainter *painter, const MvPlayback *playback)
{
    const MvTrace *trace = playback->trace;
    int end = mv_playback_end(playback);

    for (MvViewKind view = 0; view < MV_N_VIEWS; view++) {
        bool is_usual = view == mv_usual_view(trace);
        if (!mv_view_applies(view, trace) ||
            (!is_usual && trace->n_ranks < MAX_RANKS && g_test_rand_int_range(0, 4) > 0))
            continue;

        g_autoptr(MvFigure) figure = mv_figure_new(playback, view);
        int first = is_usual ? 0 : g_test_rand_int_range(0, end + 1);
        for (int step = first; step <= (is_usual ? end : first); step++) {
            MvPoint size = sizes[g_test_rand_int_range(0, G_N_ELEMENTS(sizes))];
            MvFrame frame = mv_frame(size.x, size.y, step);

            frame.labels = g_test_rand_bit() ? MV_LABELS_NAMES : MV_LABELS_NUMBERS;
            read_frame(reader, painter, figure, frame);
        }
    }
}

static void test_labels_are_legible(const void *algorithm)
{
    Reader reader;
    g_autoptr(MvPainter) painter = new_reading_painter(&reader);
    int n_sizes = 0;

    for (int n_ranks = 1; n_ranks <= MAX_RANKS; n_ranks++) {
        /* The plain build draws every size. */
        if (IS_SANITIZED && n_ranks > 8 && n_ranks < MAX_RANKS)
            continue;

        g_autoptr(MvTrace) trace = showcase(algorithm, n_ranks);
        g_autoptr(MvPlayback) playback = trace != NULL ? mv_playback_new(trace, NULL, NULL) : NULL;

        if (playback != NULL)
            read_views(&reader, painter, playback);
        n_sizes += playback != NULL;
    }
    g_assert_cmpint(n_sizes, >=, 4);
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        g_autofree char *path = g_strdup_printf(
            "/labels/%s/%s", mv_collectives[(*entry)->collective].name, (*entry)->name);

        g_test_add_data_func(path, *entry, test_labels_are_legible);
    }
    return g_test_run();
}
