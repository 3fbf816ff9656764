/* Pages to draw on, which become a file. */
#pragma once

#include <cairo.h>

#include "viz/draw/painter/painter.h"

#define MV_EXPORT_FONT "Cantarell,sans"

typedef enum { MV_SVG, MV_PNG, MV_PDF, MV_TIKZ, MV_HTML, MV_N_FORMATS } MvFormat;

/* By the name's ending; MV_N_FORMATS if it has none of them. */
MvFormat mv_picture_format(const char *path);
bool mv_check_picture_name(const char *path, GError **error);
bool mv_check_plot_name(const char *path, GError **error);

typedef struct {
    MvFormat format;
    MvPoint size; /* in pixels */
    MvPainter *painter;
    cairo_surface_t *surface; /* NULL for TikZ */
    GString *bytes;
} MvSheet;

/* Only a PDF takes more than one page. */
MvSheet mv_sheet_new(MvFormat format, double width, double height, bool dark);
void mv_sheet_turn_page(MvSheet *sheet);

/* Ends the drawing, and returns the file's bytes. */
GBytes *mv_sheet_finish(MvSheet *sheet);

bool mv_write_bytes(GBytes *bytes, const char *path, GError **error);
