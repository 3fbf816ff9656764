#include "viz/export/slides.h"

#include "viz/draw/charts/curves.h"
#include "viz/export/slide.h"
#include "viz/export/web/pages.h"

enum { MAX_PAGES = 1000 };

typedef struct {
    const MvDeck *deck;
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
        mv_draw_slide_picture(sheet.painter, pages->deck, step, MV_SLIDE_PICTURE_HEIGHT);
        mv_draw_slide_captions(sheet.painter, pages->deck, step);
        if (format == MV_PDF)
            mv_sheet_turn_page(&sheet);
    }
    return mv_sheet_finish(&sheet);
}

static bool write_web_page(MvTrace *trace, MvSlides slides, const char *path,
                           const MvProgress *progress, GError **error)
{
    g_auto(MvSequence) sequence = mv_sequence(trace, slides.beside, slides.view, slides.labels);

    if (slides.step >= 0)
        sequence.first_step = sequence.opening_step = sequence.last_printed_step =
            sequence.last_step = slides.step;

    g_autoptr(GBytes) bytes = mv_sequence_page(&sequence, slides.dark, progress, error);
    return bytes != NULL && mv_write_bytes(bytes, path, error);
}

/* A PDF goes from the start to the ending. The view of every step needs one page. */
static Pages choose_pages(const MvTrace *trace, MvSlides slides, MvFormat format)
{
    int last = MAX(trace->last_step, slides.beside != NULL ? slides.beside->last_step : 0);

    if (slides.step >= 0)
        return (Pages){.first_step = slides.step, .last_step = slides.step};
    if (slides.view == MV_VIEW_EVERY_STEP)
        return (Pages){};
    if (format == MV_PDF)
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
    if (format == MV_HTML)
        return write_web_page(trace, slides, path, progress, error);
    if (n_pages > MAX_PAGES)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("That would be %d pages, and the limit is %d; choose one step or "
                         "one call."),
                       n_pages, MAX_PAGES);

    g_auto(MvDeck) deck = {.marks = slides.marks,
                           .labels = slides.labels,
                           .is_handout = slides.view == MV_VIEW_EVERY_STEP && slides.step < 0};
    if (!mv_deck_load(&deck, trace, slides.beside, slides.view,
                      progress != NULL ? progress->cancellable : NULL, error))
        return false;

    pages.deck = &deck;
    pages.dark = slides.dark;
    pages.progress = progress;

    g_autoptr(GBytes) bytes = draw_slides(format, &pages);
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
