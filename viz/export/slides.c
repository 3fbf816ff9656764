#include "viz/export/slides.h"

#include "analysis/text/narrate.h"
#include "viz/draw/charts/curves.h"
#include "viz/export/slide.h"
#include "viz/export/web-page.h"

enum { MAX_PAGES = 1000 };

typedef struct {
    MvDeck deck;
    bool dark;
    int first_step;
    int last_step;
    const MvProgress *progress;
} Pages;

static bool goes_on(const Pages *pages, int step)
{
    return step <= pages->last_step &&
           mv_progress_report(pages->progress, step / (pages->last_step + 1.0), NULL);
}

static GBytes *draw_slides(MvFormat format, const Pages *pages)
{
    MvSheet sheet = mv_sheet_new(format, MV_SLIDE_WIDTH, MV_SLIDE_HEIGHT, pages->dark);

    for (int step = pages->first_step; goes_on(pages, step); step++) {
        mv_draw_slide_picture(sheet.painter, &pages->deck, step);
        mv_draw_slide_captions(sheet.painter, &pages->deck, step);
        if (format == MV_PDF)
            mv_sheet_turn_page(&sheet);
    }
    return mv_sheet_finish(&sheet);
}

/* A screen reader cannot read them from the picture. */
static char *list_messages(const MvDeck *deck, int step)
{
    const MvPlayback *playback = deck->figures[0]->playback;

    return deck->n_figures == 1 && step > 0 && step <= playback->trace->last_step
               ? mv_narrate_step(playback, step, deck->labels)
               : g_strdup("");
}

static GBytes *draw_html(const Pages *pages)
{
    const MvDeck *deck = &pages->deck;
    g_autofree char *title = mv_deck_title(deck);
    GString *page = mv_web_page_begin(title, pages->dark);

    for (int step = pages->first_step; goes_on(pages, step); step++) {
        MvSheet sheet = mv_sheet_new(MV_SVG, MV_SLIDE_WIDTH, MV_SLIDE_PICTURE_HEIGHT, pages->dark);

        mv_draw_slide_picture(sheet.painter, deck, step);

        g_autoptr(GBytes) svg = mv_sheet_finish(&sheet);
        g_autofree char *heading = mv_narrate_heading(deck->figures[0]->playback->trace, step);
        g_autofree char *caption = mv_slide_caption_text(deck, step);
        g_autofree char *messages = list_messages(deck, step);
        mv_web_page_add(page, svg, heading, caption, messages);
    }
    return mv_web_page_finish(page);
}

/* A PDF or a web page goes from the start to the ending. The view of every step needs one page. */
static Pages choose_pages(const MvTrace *trace, MvSlides slides, MvFormat format)
{
    int last = MAX(trace->last_step, slides.beside != NULL ? slides.beside->last_step : 0);

    if (slides.step >= 0)
        return (Pages){.first_step = slides.step, .last_step = slides.step};
    if (slides.view == MV_VIEW_EVERY_STEP)
        return (Pages){};
    if (format == MV_PDF || format == MV_HTML)
        return (Pages){.last_step = last + 1};
    return (Pages){.first_step = last, .last_step = last};
}

bool mv_export_steps(MvTrace *trace, MvSlides slides, const char *path, const MvProgress *progress,
                     GError **error)
{
    MvFormat format = mv_picture_format(path);
    Pages pages = choose_pages(trace, slides, format);
    int n_pages = pages.last_step - pages.first_step + 1;

    if (!mv_check_picture_name(path, error))
        return false;
    if (n_pages > MAX_PAGES)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("That would be %d pages, and the limit is %d; choose one step or "
                         "one call."),
                       n_pages, MAX_PAGES);

    GCancellable *cancellable = progress != NULL ? progress->cancellable : NULL;
    g_autoptr(MvPlayback) playback = mv_playback_new(trace, cancellable, error);
    g_autoptr(MvPlayback) other = playback != NULL && slides.beside != NULL
                                      ? mv_playback_new(slides.beside, cancellable, error)
                                      : NULL;
    if (playback == NULL || (slides.beside != NULL && other == NULL))
        return false;

    g_autoptr(MvFigure) figure = mv_figure_new(playback, slides.view);
    g_autoptr(MvFigure) second =
        other != NULL ? mv_figure_new(other, mv_view_beside(slides.view, trace, other->trace))
                      : NULL;
    pages.deck = (MvDeck){{figure, second},
                          other != NULL ? 2 : 1,
                          slides.marks,
                          slides.labels,
                          slides.view == MV_VIEW_EVERY_STEP && slides.step < 0};
    pages.dark = slides.dark;
    pages.progress = progress;

    g_autoptr(GBytes) bytes = format == MV_HTML ? draw_html(&pages) : draw_slides(format, &pages);
    return mv_progress_report(progress, 1, error) && mv_write_bytes(bytes, path, error);
}

bool mv_export_plot(const MvPlot *plot, const char *path, GError **error)
{
    if (!mv_check_plot_name(path, error))
        return false;

    MvSheet sheet = mv_sheet_new(mv_picture_format(path), 960, 560, false);
    mv_draw_plot(sheet.painter, plot, sheet.size.x, sheet.size.y);

    g_autoptr(GBytes) bytes = mv_sheet_finish(&sheet);
    return mv_write_bytes(bytes, path, error);
}
