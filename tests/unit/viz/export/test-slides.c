/* All that is on a slide must be legible, and its bar must lead to every step. */
#include "algorithms/catalogue.h"
#include "algorithms/showcase.h"
#include "tests/unit/read-labels.h"
#include "tests/unit/support.h"
#include "viz/draw/phase-bar.h"
#include "viz/export/slide.h"

static MvTrace *shown(const MvAlgorithm *algorithm, int n_ranks)
{
    MvChoices choices = {
        .text = {[MV_CHOICE_COLLECTIVE] = mv_collectives[algorithm->collective].name,
                 [MV_CHOICE_ALGORITHM] = algorithm->name}};

    mv_choose_whole(&choices, MV_CHOICE_RANKS, n_ranks);
    mv_choose_showcase(&choices);
    return mv_simulate_choices(&choices, false, NULL, NULL);
}

/* German needs up to about half as many letters again. */
static const char *lengthened(MvMetadata *metadata, const char *text)
{
    if (text == NULL)
        return NULL;

    g_autofree char *longer =
        g_strdup_printf("%s %s", text, g_utf8_offset_to_pointer(text, g_utf8_strlen(text, -1) / 2));
    return mv_metadata_keep(metadata, longer);
}

static void lengthen_words(MvMetadata *metadata)
{
    MvScenarioInfo *scenario = &metadata->scenario;

    scenario->algorithm_title = lengthened(metadata, scenario->algorithm_title);
    scenario->purpose = lengthened(metadata, scenario->purpose);
    scenario->method = lengthened(metadata, scenario->method);
    scenario->conclusion = lengthened(metadata, scenario->conclusion);
    for (MvPhaseWords *phase = scenario->phases; phase < scenario->phases + MV_MAX_PHASES;
         phase++) {
        phase->name = lengthened(metadata, phase->name);
        for (int i = 0; i < MV_MAX_IDEAS; i++)
            phase->ideas[i].text = lengthened(metadata, phase->ideas[i].text);
    }
}

static void read_slides(Reader *reader, MvPainter *painter, MvTrace *trace, int n_figures)
{
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, NULL, NULL);
    g_autoptr(MvFigure) figure = mv_figure_new(playback, mv_usual_view(trace));
    MvDeck deck = {{figure, figure}, .n_figures = n_figures};
    g_autofree char *title = mv_narrate_title(trace);
    int steps[] = {0, 1, g_test_rand_int_range(1, trace->last_step + 2), trace->last_step + 1};

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        begin_reading(reader, (MvPoint){MV_SLIDE_WIDTH, MV_SLIDE_HEIGHT},
                      g_strdup_printf("%s, step %d, %d figures", title, steps[i], n_figures));
        mv_draw_slide_picture(painter, &deck, steps[i], MV_SLIDE_PICTURE_HEIGHT);

        guint n_before = reader->inks->len;
        mv_draw_slide_captions(painter, &deck, steps[i]);
        g_assert_cmpuint(reader->inks->len, >=, n_before + (guint)n_figures);
    }
}

static void test_slides_are_legible(void)
{
    Reader reader;
    g_autoptr(MvPainter) painter = new_reading_painter(&reader);

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        for (int n_ranks = 7; n_ranks <= 8; n_ranks++) {
            g_autoptr(MvTrace) trace = shown(*entry, n_ranks);
            if (trace == NULL)
                continue;

            lengthen_words(mv_trace_edit_metadata(trace));
            for (int n_figures = 1; n_figures <= 2; n_figures++)
                read_slides(&reader, painter, trace, n_figures);
        }
    }
}

static void test_the_bar_leads_to_every_step(void)
{
    Reader reader;
    g_autoptr(MvPainter) painter = new_reading_painter(&reader);

    for (const MvAlgorithm *const *entry = mv_catalogue; *entry != NULL; entry++) {
        g_autoptr(MvTrace) trace = shown(*entry, g_test_rand_int_range(1, 13));
        if (trace == NULL)
            continue;

        MvRect rect = {10, 0, g_test_rand_int_range(400, 1300), 40};
        MvPhaseBar bar = mv_phase_bar(painter, trace, rect, 14);
        int reached = 0;
        for (int x = 0; x < rect.right + 10; x++) {
            int step = mv_phase_bar_step_at(&bar, x);

            g_assert_true(step == reached || step == reached + 1);
            reached = step;
        }
        g_assert_cmpint(reached, ==, trace->last_step + 1);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/slides/legible", test_slides_are_legible);
    g_test_add_func("/slides/bar-leads-to-every-step", test_the_bar_leads_to_every_step);
    return g_test_run();
}
