/* The marks of the picture, in rows that wrap like text. Its entries change with the step, so it
 * keeps room for more than it has, and the widgets around it stay where they are. */
#pragma once

#include <gtk/gtk.h>

#include "viz/draw/legend-items.h"

#define MV_TYPE_LEGEND (mv_legend_get_type())
G_DECLARE_FINAL_TYPE(MvLegend, mv_legend, MV, LEGEND, GtkWidget)

void mv_legend_show(MvLegend *self, MvLegendSet items);

/* For a new picture: goes back to this many rows. It grows if it must, but never shrinks. */
void mv_legend_reserve(MvLegend *self, int n_rows);
