/* A few lines of a program's source, around one that is marked. */
#pragma once

#include <gtk/gtk.h>
#include <stdint.h>

#define MV_TYPE_SOURCE_VIEW (mv_source_view_get_type())
G_DECLARE_FINAL_TYPE(MvSourceView, mv_source_view, MV, SOURCE_VIEW, GtkBox)

/* The file is read in the background, as mv_source_lines() says. With line 0, the view is empty. */
void mv_source_view_show(MvSourceView *self, const char *file, uint32_t line,
                         const char *trace_path);
