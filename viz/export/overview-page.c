#include "viz/export/overview-page.h"

#include "analysis/text/describe-profile.h"
#include "viz/draw/overview/overview-picture.h"
#include "viz/export/sheet.h"
#include "viz/export/web/pages.h"

#define WIDTH 1280.0
#define MARGIN 24.0
#define TITLE_HEIGHT 60.0
#define TALLEST_PICTURE 660.0

static GBytes *draw_page(MvFormat format, const MvOverviewFrame *frame, const char *title,
                         bool dark)
{
    MvSheet sheet = mv_sheet_new(format, WIDTH, TITLE_HEIGHT + mv_overview_height(frame), dark);
    MvPainter *painter = sheet.painter;

    mv_painter_rect(painter, (MvRect){0, 0, sheet.size.x, sheet.size.y}, mv_palette(dark)->paper);
    mv_painter_fit_text(painter, title, (MvPoint){WIDTH - 2 * MARGIN, 40}, 26, 14, false);
    mv_painter_draw_text(painter, (MvPoint){MARGIN, TITLE_HEIGHT / 2}, 0, mv_palette(dark)->ink);
    mv_painter_begin_transform(painter, (MvPoint){MARGIN / 2, TITLE_HEIGHT}, 0, 1);
    mv_draw_overview(painter, frame);
    mv_painter_end_transform(painter);
    return mv_sheet_finish(&sheet);
}

bool mv_export_overview(MvOverviewFrame frame, bool dark, const char *path, GError **error)
{
    if (!mv_check_picture_name(path, error))
        return false;

    frame.width = WIDTH - MARGIN;
    frame.height = TALLEST_PICTURE;

    MvFormat format = mv_picture_format(path);
    g_autofree char *title = mv_describe_run(frame.overview->trace, frame.overview->profile);
    g_autoptr(GBytes) bytes = format == MV_HTML ? mv_overview_page(frame, title, dark)
                                                : draw_page(format, &frame, title, dark);
    return mv_write_bytes(bytes, path, error);
}
