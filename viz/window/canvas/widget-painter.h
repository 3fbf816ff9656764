#pragma once

#include <gtk/gtk.h>

#include "viz/draw/painter/painter.h"

/* A painter for a draw function, in the widget's font and in the desktop's light or dark colours.
 */
MvPainter *mv_widget_painter_new(GtkWidget *widget, cairo_t *cr);

/* How much a figure in the widget can be magnified, from 1 up to `largest`. */
double mv_widget_scale(GtkWidget *widget, double largest);

/* The size of the widget's font, in pixels. */
double mv_widget_text_size(GtkWidget *widget);

/* Also draws the area again when the colours change between light and dark. */
void mv_widget_set_draw_func(GtkDrawingArea *area, GtkDrawingAreaDrawFunc draw, void *data,
                             GDestroyNotify free_data);
