#include "viz/export/slides.h"

#include "analysis/text/describe.h"
#include "analysis/text/narrate.h"
#include "viz/draw/charts/curves.h"
#include "viz/draw/figure.h"
#include "viz/draw/legend-entries.h"
#include "viz/export/web-page.h"

#define WIDTH 1280.0
#define MARGIN 24.0
#define TITLE_HEIGHT 60.0
#define FIGURE_HEIGHT 560.0
#define LEGEND_HEIGHT 52.0
#define CAPTION_HEIGHT 128.0
#define PICTURE_HEIGHT (TITLE_HEIGHT + FIGURE_HEIGHT + LEGEND_HEIGHT)

enum { MAX_PAGES = 1000 };

static void draw_title(MvPainter *painter, const MvTrace *trace, int step)
{
    const MvPalette *palette = mv_painter_palette(painter);
    g_autofree char *call = mv_describe_call(trace);
    g_autofree char *heading = mv_narrate_heading(trace, step);
    g_autofree char *title = g_strjoin(" · ", call, heading, NULL);
    const char *algorithm = mv_trace_choice(trace, MV_CHOICE_ALGORITHM);
    g_autofree char *origin = mv_describe_origin(trace);
    g_autofree char *source = g_strjoin(" · ", origin, algorithm, NULL);
    double room =
        WIDTH - 3 * MARGIN - MIN(mv_painter_set_text(painter, source, 15, false), WIDTH / 3);

    mv_painter_fit_text(painter, source, (MvPoint){WIDTH / 3, 30}, 15, 11, false);
    mv_painter_draw_text(painter, (MvPoint){WIDTH - MARGIN, TITLE_HEIGHT / 2}, 1,
                         palette->faint_ink);
    mv_painter_fit_text(painter, title, (MvPoint){room, 40}, 26, 14, false);
    mv_painter_draw_text(painter, (MvPoint){MARGIN, TITLE_HEIGHT / 2}, 0, palette->ink);
}

static void draw_legend(MvPainter *painter, MvLegendSet items)
{
    g_autoptr(GArray) entries = mv_legend_entries(items);
    MvPoint at = {MARGIN, TITLE_HEIGHT + FIGURE_HEIGHT + 4};

    for (guint i = 0; i < entries->len; i++) {
        const MvLegendEntry *entry = &g_array_index(entries, MvLegendEntry, i);
        double width =
            mv_sample_width(entry) + 6 + mv_painter_set_text(painter, entry->name, 13, false);

        if (at.x + width > WIDTH - MARGIN)
            at = (MvPoint){MARGIN, at.y + MV_SAMPLE_HEIGHT + 5};
        mv_painter_draw_text(painter, (MvPoint){at.x + width, at.y + MV_SAMPLE_HEIGHT / 2.0}, 1,
                             mv_painter_palette(painter)->faint_ink);
        mv_draw_sample(painter, entry, at);
        at.x += width + 20;
    }
}

/* One figure, or two side by side. */
typedef struct {
    MvSlides slides;
    MvFigure *figures[2];
    int n_figures;
} Deck;

static const MvPlayback *playback_of(const Deck *deck, int side)
{
    return deck->figures[side]->playback;
}

/* The shorter of two stays at its end. */
static int own_step(const Deck *deck, int side, int step)
{
    return MIN(step, mv_playback_end(playback_of(deck, side)));
}

static void draw_figure(MvPainter *painter, const Deck *deck, int side, int step)
{
    const MvTrace *trace = playback_of(deck, side)->trace;
    const MvTrace *other = playback_of(deck, deck->n_figures - 1 - side)->trace;
    double heading = deck->n_figures > 1 ? 26 : 0;
    MvFrame frame = mv_frame((WIDTH - MARGIN) / deck->n_figures, FIGURE_HEIGHT - heading,
                             own_step(deck, side, step));

    frame.marks = side == 0 ? deck->slides.marks : NULL;
    frame.labels = deck->slides.labels;
    frame.longest_time = mv_shared_time(trace, other);
    mv_painter_begin_transform(
        painter, (MvPoint){MARGIN / 2 + side * frame.width, TITLE_HEIGHT + heading}, 0, 1);
    if (deck->n_figures > 1) {
        g_autofree char *name = mv_describe_side(trace, side == 0);

        mv_painter_fit_text(painter, name, (MvPoint){frame.width - MARGIN, heading}, 17, 11, false);
        mv_painter_draw_text(painter, (MvPoint){frame.width / 2, -heading / 2}, 0.5,
                             mv_painter_palette(painter)->ink);
    }
    mv_figure_draw(deck->figures[side], painter, &frame);
    mv_painter_end_transform(painter);
}

/* The title and the caption follow the first figure for as long as it has steps. */
static int told_side(const Deck *deck, int step)
{
    int last = deck->n_figures - 1;

    return step > playback_of(deck, 0)->trace->last_step &&
                   step <= playback_of(deck, last)->trace->last_step
               ? last
               : 0;
}

static char *caption_of(const Deck *deck, int step)
{
    int side = told_side(deck, step);

    return mv_narrate_caption(playback_of(deck, side), own_step(deck, side, step));
}

static void draw_picture(MvSheet *sheet, const Deck *deck, int step)
{
    MvPainter *painter = sheet->painter;

    mv_painter_rect(painter, (MvRect){0, 0, sheet->size.x, sheet->size.y},
                    mv_painter_palette(painter)->paper);
    draw_title(painter, playback_of(deck, told_side(deck, step))->trace, step);
    for (int side = 0; side < deck->n_figures; side++)
        draw_figure(painter, deck, side, step);
    draw_legend(painter, deck->figures[0]->legend | deck->figures[deck->n_figures - 1]->legend);
}

static GBytes *draw_one(MvFormat format, const Deck *deck, int step)
{
    MvSheet sheet = mv_sheet_new(format, WIDTH, PICTURE_HEIGHT, deck->slides.dark);

    draw_picture(&sheet, deck, step);
    return mv_sheet_finish(&sheet);
}

static GBytes *draw_pdf(const Deck *deck, int first, int last, const MvProgress *progress)
{
    MvSheet sheet = mv_sheet_new(MV_PDF, WIDTH, PICTURE_HEIGHT + CAPTION_HEIGHT, deck->slides.dark);

    for (int step = first; step <= last && mv_progress_report(progress, step / (last + 1.0), NULL);
         step++) {
        g_autofree char *caption = caption_of(deck, step);

        draw_picture(&sheet, deck, step);
        mv_painter_paragraph(sheet.painter, caption,
                             (MvRect){MARGIN, PICTURE_HEIGHT, WIDTH - MARGIN, sheet.size.y - 12},
                             21, MV_ALIGN_LEFT, mv_painter_palette(sheet.painter)->ink);
        mv_sheet_turn_page(&sheet);
    }
    return mv_sheet_finish(&sheet);
}

static GBytes *draw_html(const Deck *deck, int first, int last, const MvProgress *progress)
{
    const MvTrace *trace = playback_of(deck, 0)->trace;
    g_autofree char *title = mv_describe_call(trace);
    GString *page = mv_web_page_begin(title, deck->slides.dark);

    for (int step = first; step <= last && mv_progress_report(progress, step / (last + 1.0), NULL);
         step++) {
        g_autoptr(GBytes) svg = draw_one(MV_SVG, deck, step);
        g_autofree char *heading =
            mv_narrate_heading(playback_of(deck, told_side(deck, step))->trace, step);
        g_autofree char *caption = caption_of(deck, step);

        mv_web_page_add(page, svg, heading, caption);
    }
    return mv_web_page_finish(page);
}

bool mv_export_steps(MvTrace *trace, MvSlides slides, const char *path, const MvProgress *progress,
                     GError **error)
{
    MvFormat format = mv_picture_format(path);
    bool has_pages = format == MV_PDF || format == MV_HTML;
    int first = MAX(slides.step, 0);
    int last = slides.step >= 0
                   ? slides.step
                   : MAX(trace->last_step, slides.beside != NULL ? slides.beside->last_step : 0) +
                         has_pages;

    if (!mv_check_picture_name(path, error))
        return false;
    if (has_pages && last - first >= MAX_PAGES)
        return mv_fail(error, MV_ERROR_INPUT,
                       _("That would be %d pages, and the limit is %d; choose one step or "
                         "one call."),
                       last - first + 1, MAX_PAGES);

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
    const Deck deck = {slides, {figure, second}, other != NULL ? 2 : 1};
    g_autoptr(GBytes) bytes =
        has_pages ? (format == MV_PDF ? draw_pdf : draw_html)(&deck, first, last, progress)
                  : draw_one(format, &deck, last);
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
