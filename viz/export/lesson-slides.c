#include "viz/export/lesson-slides.h"

#include "analysis/text/narrate.h"
#include "base/text.h"
#include "viz/draw/overview/overview-picture.h"
#include "viz/export/sequence.h"
#include "viz/export/sheet.h"
#include "viz/export/slide.h"
#include "viz/export/web/pages.h"
#include "viz/teaching/question.h"

#define MARGIN 28.0
#define WORDS_TOP 545.0
#define NOTE_HEIGHT 48.0

static MvRect words_box(double top, double bottom)
{
    return (MvRect){MARGIN, top, MV_SLIDE_WIDTH - MARGIN, bottom};
}

static void draw_title_slide(MvSheet *sheet, const char *title)
{
    const MvPalette *palette = mv_painter_palette(sheet->painter);

    mv_painter_rect(sheet->painter, (MvRect){0, 0, MV_SLIDE_WIDTH, MV_SLIDE_HEIGHT},
                    palette->paper);
    mv_painter_paragraph(sheet->painter, title, words_box(300, 520), 56, MV_ALIGN_CENTRE,
                         palette->ink);
    mv_sheet_turn_page(sheet);
}

/* Words */

static char *with_bullets(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *marked = g_string_new(NULL);

    for (char **line = lines; *line != NULL; line++) {
        const char *item = mv_list_item_text(*line);

        g_string_append_printf(marked, "%s%s\n", item != NULL ? "• " : "",
                               item != NULL ? item : *line);
    }
    return g_strchomp(g_string_free(marked, FALSE));
}

/* The note is about the step, and the text is the page's own. */
static void draw_words(MvPainter *painter, const char *note, const char *text)
{
    const MvPalette *palette = mv_painter_palette(painter);
    g_autofree char *marked = with_bullets(text);
    double top = WORDS_TOP;

    if (*note != '\0')
        top += 6 + mv_painter_paragraph(painter, note, words_box(top, top + NOTE_HEIGHT), 18,
                                        MV_ALIGN_LEFT, palette->accent);
    mv_painter_paragraph(painter, marked, words_box(top, MV_SLIDE_HEIGHT - 8), 24, MV_ALIGN_LEFT,
                         palette->ink);
}

/* The next slide shows the answers. To ask what a message carries would give its pair away. */
static void append_questions(GString *note, const MvPlayback *playback, int step, MvLabels labels)
{
    g_autoptr(GArray) questions = mv_step_questions(playback, step + 1, labels);

    for (guint i = 0; i < questions->len; i++) {
        const MvQuestion *question = &g_array_index(questions, MvQuestion, i);

        if (question->kind == MV_ASK_PAIRS || question->kind == MV_ASK_HELD)
            mv_append_sentence(note, "%s", question->text);
    }
}

static char *note_on_step(const MvDeck *deck, const MvSequence *sequence, int step)
{
    GString *note = g_string_new(NULL);

    if (sequence->predicts) {
        append_questions(note, deck->figures[0]->playback, step, sequence->labels);
    } else if (!sequence->hides_future && !deck->is_handout && step > 0 && deck->n_figures == 1) {
        g_autofree char *heading = mv_narrate_heading(sequence->trace, step);
        g_autofree char *idea = mv_narrate_idea(sequence->trace, step);

        g_string_printf(note, "%s · %s", heading, idea);
    }
    return g_string_free(note, FALSE);
}

/* Pages */

static void draw_overview_slide(MvSheet *sheet, const MvOverview *overview, const char *heading,
                                const char *text)
{
    MvPainter *painter = sheet->painter;
    const MvPalette *palette = mv_painter_palette(painter);
    MvOverviewFrame frame = mv_overview_frame(overview, MV_SLIDE_WIDTH - MARGIN, WORDS_TOP - 70);

    mv_painter_rect(painter, (MvRect){0, 0, MV_SLIDE_WIDTH, MV_SLIDE_HEIGHT}, palette->paper);
    mv_painter_paragraph(painter, heading, words_box(14, 56), 28, MV_ALIGN_LEFT, palette->ink);
    mv_painter_begin_transform(painter, (MvPoint){MARGIN / 2, 60}, 0, 1);
    mv_draw_overview(painter, &frame);
    mv_painter_end_transform(painter);
    draw_words(painter, "", text);
    mv_sheet_turn_page(sheet);
}

static bool draw_steps(MvSheet *sheet, const MvSequence *sequence, const char *heading,
                       const char *text, GError **error)
{
    g_auto(MvDeck)
        deck = {.labels = sequence->labels,
                .is_handout = sequence->view == MV_VIEW_EVERY_STEP && !sequence->hides_future,
                .hides_future = sequence->hides_future,
                .heading = heading};
    if (!mv_deck_load(&deck, sequence->trace, sequence->beside, sequence->view, NULL, error))
        return false;

    for (int step = sequence->opening_step; step <= sequence->last_printed_step; step++) {
        g_autofree char *note = note_on_step(&deck, sequence, step);

        mv_draw_slide_picture(sheet->painter, &deck, step, WORDS_TOP);
        draw_words(sheet->painter, note, text);
        mv_sheet_turn_page(sheet);
    }
    return true;
}

static bool draw_page(MvSheet *sheet, const MvLesson *lesson, guint number, GError **error)
{
    const char *text = g_array_index(lesson->pages, MvPage, number).text;
    g_autofree char *heading = mv_page_heading(lesson, number);
    g_auto(MvSequence) sequence = {};

    if (!mv_sequence_of_page(lesson, number, &sequence, error))
        return false;
    if (sequence.overview == NULL)
        return draw_steps(sheet, &sequence, heading, text, error);
    draw_overview_slide(sheet, sequence.overview, heading, text);
    return true;
}

static GBytes *draw_slides(const MvLesson *lesson, bool dark, GError **error)
{
    MvSheet sheet = mv_sheet_new(MV_PDF, MV_SLIDE_WIDTH, MV_SLIDE_HEIGHT, dark);
    bool is_drawn = true;

    draw_title_slide(&sheet, lesson->title);
    for (guint number = 0; is_drawn && number < lesson->pages->len; number++)
        is_drawn = draw_page(&sheet, lesson, number, error);

    g_autoptr(GBytes) bytes = mv_sheet_finish(&sheet);
    return is_drawn ? g_steal_pointer(&bytes) : NULL;
}

bool mv_export_lesson(const MvLesson *lesson, bool dark, const char *path, GError **error)
{
    MvFormat format = mv_picture_format(path);
    if (format != MV_PDF && format != MV_HTML)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("A lesson becomes a web page or slides; end the name in .html or .pdf."));

    g_autoptr(GBytes) bytes =
        format == MV_HTML ? mv_lesson_page(lesson, dark, error) : draw_slides(lesson, dark, error);
    return bytes != NULL && mv_write_bytes(bytes, path, error);
}
