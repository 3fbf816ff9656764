#include "viz/window/canvas/widget-painter.h"

#include <adwaita.h>

#include "viz/draw/painter/cairo-painter.h"

/* A figure that is magnified any lower than this loses its labels. */
#define LOWEST_MAGNIFIED 400.0

double mv_widget_scale(GtkWidget *widget, double largest)
{
    return CLAMP(gtk_widget_get_height(widget) / LOWEST_MAGNIFIED, 1, largest);
}

double mv_widget_text_size(GtkWidget *widget)
{
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(widget));

    /* GTK's styles always give an absolute size. */
    return pango_units_to_double(pango_font_description_get_size(font));
}

void mv_widget_set_draw_func(GtkDrawingArea *area, GtkDrawingAreaDrawFunc draw, void *data,
                             GDestroyNotify free_data)
{
    gtk_drawing_area_set_draw_func(area, draw, data, free_data);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(gtk_widget_queue_draw), area, G_CONNECT_SWAPPED);
}

MvPainter *mv_widget_painter_new(GtkWidget *widget, cairo_t *cr)
{
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(widget));

    return mv_cairo_painter_new(
        cr, mv_palette(adw_style_manager_get_dark(adw_style_manager_get_default())),
        pango_font_description_get_family(font));
}
