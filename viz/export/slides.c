#include "slides.h"

#include "curves.h"
#include "describe.h"
#include "figure.h"
#include "legend-entries.h"
#include "narrate.h"
#include "web-page.h"

#define WIDTH 1280.0
#define MARGIN 24.0
#define TITLE_HEIGHT 60.0
#define FIGURE_HEIGHT 560.0
#define LEGEND_HEIGHT 52.0
#define CAPTION_HEIGHT 128.0
#define PICTURE_HEIGHT (TITLE_HEIGHT + FIGURE_HEIGHT + LEGEND_HEIGHT)

enum { MAX_PAGES = 1000 };

static void draw_title(const MvPen *pen, const MvTrace *trace, int step)
{
    g_autofree char *call = mv_describe_call(trace);
    g_autofree char *heading = mv_narrate_heading(trace, step);
    g_autofree char *title = g_strjoin(" · ", call, heading, NULL);
    const char *algorithm = mv_trace_fact(trace, "algorithm");
    g_autofree char *origin = mv_describe_origin(trace);
    g_autofree char *source = g_strjoin(" · ", origin, algorithm, NULL);
    double room = WIDTH - 3 * MARGIN - MIN(mv_pen_take_text(pen, source, 15, false), WIDTH / 3);

    mv_pen_fit_text(pen, source, (MvPoint){WIDTH / 3, 30}, 15, 11, false);
    mv_pen_draw_text(pen, (MvPoint){WIDTH - MARGIN, TITLE_HEIGHT / 2}, 1, pen->palette->faint_ink);
    mv_pen_fit_text(pen, title, (MvPoint){room, 40}, 26, 14, false);
    mv_pen_draw_text(pen, (MvPoint){MARGIN, TITLE_HEIGHT / 2}, 0, pen->palette->ink);
}

static void draw_legend(const MvPen *pen, const MvTrace *trace)
{
    g_autoptr(GArray) entries = mv_legend_entries(trace);
    MvPoint at = {MARGIN, TITLE_HEIGHT + FIGURE_HEIGHT + 4};

    for (guint i = 0; i < entries->len; i++) {
        const MvLegendEntry *entry = &g_array_index(entries, MvLegendEntry, i);
        double width = mv_sample_width(entry) + 6 + mv_pen_take_text(pen, entry->name, 13, false);

        if (at.x + width > WIDTH - MARGIN)
            at = (MvPoint){MARGIN, at.y + MV_SAMPLE_HEIGHT + 5};
        mv_pen_draw_text(pen, (MvPoint){at.x + width, at.y + MV_SAMPLE_HEIGHT / 2.0}, 1,
                         pen->palette->faint_ink);
        mv_draw_sample(pen, entry, at);
        at.x += width + 20;
    }
}

static void draw_picture(MvSheet *sheet, MvFigure *figure, const MvSlides *slides, int step)
{
    MvPen *pen = &sheet->pen;
    MvFrame frame = mv_frame(WIDTH - MARGIN, FIGURE_HEIGHT, step);

    frame.marks = slides->marks;
    mv_pen_rect(pen, (MvRect){0, 0, sheet->size.x, sheet->size.y}, pen->palette->paper);
    draw_title(pen, figure->playback->trace, step);
    draw_legend(pen, figure->playback->trace);
    cairo_save(pen->cr);
    cairo_translate(pen->cr, MARGIN / 2, TITLE_HEIGHT);
    mv_figure_draw(figure, pen, &frame);
    cairo_restore(pen->cr);
}

static GBytes *draw_one(MvFormat format, MvFigure *figure, const MvSlides *slides, int step)
{
    MvSheet sheet = mv_sheet_new(format, WIDTH, PICTURE_HEIGHT, slides->dark);

    draw_picture(&sheet, figure, slides, step);
    return mv_sheet_finish(&sheet);
}

static GBytes *draw_pdf(MvFigure *figure, const MvSlides *slides, int first, int last,
                        const MvWatch *watch)
{
    MvSheet sheet = mv_sheet_new(MV_PDF, WIDTH, PICTURE_HEIGHT + CAPTION_HEIGHT, slides->dark);

    for (int step = first; step <= last && mv_watch_report(watch, step / (last + 1.0), NULL);
         step++) {
        g_autofree char *caption = mv_narrate_caption(figure->playback, step);

        draw_picture(&sheet, figure, slides, step);
        mv_pen_paragraph(&sheet.pen, caption,
                         (MvRect){MARGIN, PICTURE_HEIGHT, WIDTH - MARGIN, sheet.size.y - 12}, 21,
                         PANGO_ALIGN_LEFT, sheet.pen.palette->ink);
        mv_sheet_turn_page(&sheet);
    }
    return mv_sheet_finish(&sheet);
}

static GBytes *draw_html(MvFigure *figure, const MvSlides *slides, int first, int last,
                         const MvWatch *watch)
{
    const MvTrace *trace = figure->playback->trace;
    g_autofree char *title = mv_describe_call(trace);
    GString *page = mv_web_page_begin(title, slides->dark);

    for (int step = first; step <= last && mv_watch_report(watch, step / (last + 1.0), NULL);
         step++) {
        g_autoptr(GBytes) svg = draw_one(MV_SVG, figure, slides, step);
        g_autofree char *heading = mv_narrate_heading(trace, step);
        g_autofree char *caption = mv_narrate_caption(figure->playback, step);

        mv_web_page_add(page, svg, heading, caption);
    }
    return mv_web_page_finish(page);
}

bool mv_export_steps(const MvPlayback *playback, MvSlides slides, const char *path,
                     const MvWatch *watch, GError **error)
{
    MvFormat format = mv_picture_format(path);
    bool has_pages = format == MV_PDF || format == MV_HTML;
    int first = MAX(slides.step, 0);
    int last = slides.step >= 0 ? slides.step : playback->trace->last_step + has_pages;

    if (!mv_check_picture_name(path, error))
        return false;
    if (has_pages && last - first >= MAX_PAGES)
        return mv_reject(error,
                         _("That would be %d pages, and the limit is %d; choose one step or "
                           "one call."),
                         last - first + 1, MAX_PAGES);

    g_autoptr(MvFigure) figure = mv_figure_new(playback, slides.view);
    g_autoptr(GBytes) bytes =
        has_pages ? (format == MV_PDF ? draw_pdf : draw_html)(figure, &slides, first, last, watch)
                  : draw_one(format, figure, &slides, last);
    return mv_watch_report(watch, 1, error) && mv_write_bytes(bytes, path, error);
}

bool mv_export_plot(const MvPlot *plot, const char *path, GError **error)
{
    if (mv_picture_format(path) >= MV_HTML)
        return mv_reject(error, _("A plot is a .svg, .png, .pdf or .tex file; name it so."));

    MvSheet sheet = mv_sheet_new(mv_picture_format(path), 960, 560, false);
    mv_draw_plot(&sheet.pen, plot, sheet.size.x, sheet.size.y);

    g_autoptr(GBytes) bytes = mv_sheet_finish(&sheet);
    return mv_write_bytes(bytes, path, error);
}
