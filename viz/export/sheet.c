#include "viz/export/sheet.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#include "base/safe-write.h"
#include "base/text.h"
#include "viz/draw/painter/cairo-painter.h"
#include "viz/draw/painter/tikz-painter.h"

#define POINTS_PER_PIXEL 0.75

enum { PNG_SCALE = 2 };

MvFormat mv_picture_format(const char *path)
{
    static const char *const suffixes[MV_N_FORMATS] = {[MV_SVG] = ".svg",
                                                       [MV_PNG] = ".png",
                                                       [MV_PDF] = ".pdf",
                                                       [MV_TIKZ] = ".tex",
                                                       [MV_HTML] = ".html"};

    for (MvFormat format = 0; format < MV_N_FORMATS; format++)
        if (mv_has_suffix(path, suffixes[format]))
            return format;
    return MV_N_FORMATS;
}

bool mv_check_picture_name(const char *path, GError **error)
{
    return mv_picture_format(path) != MV_N_FORMATS ||
           mv_fail(error, MV_ERROR_INPUT,
                   _("The name %s does not say what to write; end it in .svg, .png, .pdf, .tex or "
                     ".html for a picture, or in .csv, .otf2 or .mpiviz for a trace's data."),
                   path);
}

bool mv_check_plot_name(const char *path, GError **error)
{
    MvFormat format = mv_picture_format(path);

    return (format != MV_N_FORMATS && format != MV_HTML) ||
           mv_fail(error, MV_ERROR_INPUT,
                   _("A plot is a .svg, .png, .pdf or .tex file; name it so."));
}

static cairo_status_t keep(void *bytes, const unsigned char *more, unsigned length)
{
    g_string_append_len(bytes, (const char *)more, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(const MvSheet *sheet)
{
    MvPoint size = sheet->size;

    switch (sheet->format) {
    case MV_PNG:
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)size.x * PNG_SCALE,
                                          (int)size.y * PNG_SCALE);
    case MV_PDF:
        return cairo_pdf_surface_create_for_stream(keep, sheet->bytes, size.x * POINTS_PER_PIXEL,
                                                   size.y * POINTS_PER_PIXEL);
    default:
        return cairo_svg_surface_create_for_stream(keep, sheet->bytes, size.x, size.y);
    }
}

static MvPainter *new_cairo_painter(const MvSheet *sheet, const MvPalette *palette)
{
    cairo_t *cr = cairo_create(sheet->surface);
    double scale = sheet->format == MV_PNG   ? PNG_SCALE
                   : sheet->format == MV_PDF ? POINTS_PER_PIXEL
                                             : 1;

    cairo_scale(cr, scale, scale);

    MvPainter *painter = mv_cairo_painter_new(cr, palette, MV_EXPORT_FONT);
    cairo_destroy(cr);
    return painter;
}

MvSheet mv_sheet_new(MvFormat format, double width, double height, bool dark)
{
    MvSheet sheet = {format, {width, height}, .bytes = g_string_new(NULL)};

    if (format == MV_TIKZ) {
        sheet.painter =
            mv_tikz_painter_new(sheet.bytes, sheet.size, mv_palette(dark), MV_EXPORT_FONT);
    } else {
        sheet.surface = new_surface(&sheet);
        sheet.painter = new_cairo_painter(&sheet, mv_palette(dark));
    }
    return sheet;
}

void mv_sheet_turn_page(MvSheet *sheet)
{
    cairo_surface_show_page(sheet->surface);
}

GBytes *mv_sheet_finish(MvSheet *sheet)
{
    mv_painter_free(sheet->painter);
    if (sheet->format == MV_PNG)
        cairo_surface_write_to_png_stream(sheet->surface, keep, sheet->bytes);
    if (sheet->surface != NULL) {
        cairo_surface_finish(sheet->surface);
        cairo_surface_destroy(sheet->surface);
    }
    return g_string_free_to_bytes(sheet->bytes);
}

static bool write_bytes(FILE *stream, const void *bytes)
{
    gsize size = 0;
    const void *data = g_bytes_get_data((GBytes *)bytes, &size);

    fwrite(data, 1, size, stream);
    return true;
}

bool mv_write_bytes(GBytes *bytes, const char *path, GError **error)
{
    return mv_safe_write(path, write_bytes, bytes, error);
}
