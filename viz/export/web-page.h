/* One HTML file that steps through pictures, and fetches nothing. */
#pragma once

#include <glib.h>

GString *mv_web_page_begin(const char *title, bool dark);
void mv_web_page_add(GString *page, GBytes *svg, const char *heading, const char *caption,
                     const char *messages);
GBytes *mv_web_page_finish(GString *page);
